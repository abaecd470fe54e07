import { expect, test } from 'vitest';
import { hideHomeFolders } from '../../src/redact/home.ts';

test.for([
  ['/Users/ada/work', '~/work'],
  ['It is in /home/ada.l.', 'It is in ~.'],
  ['/home/zoë/a', '~/a'],
  ['cd /root && ls /root/.ssh', 'cd ~ && ls ~/.ssh'],
  ['PATH=/bin:/home/ada/bin', 'PATH=/bin:~/bin'],
  ['cc -I/home/ada/include', 'cc -I~/include'],
  ['file:///Users/ada/a.html', 'file://~/a.html'],
  ['one\\n/Users/ada\\ntwo', 'one\\n~\\ntwo'],
  ['"\\/home\\/ada\\/a"', '"~\\/a"'],
  ['?path=%2FUsers%2Fada%2Fa', '?path=~%2Fa'],
  ['C:\\Users\\ada\\work', '~\\work'],
  ['C:\\Users\\Ada Lovelace\\work', '~\\work'],
  ['C:\\Users\\ada is mine', '~ is mine'],
  ['"C:\\\\Users\\\\ada\\\\work"', '"~\\\\work"'],
  ['d:/users/ada/work', '~/work'],
  ['/mnt/c/Users/ada/work /c/Users/ada/work', '~/work ~/work'],
  ['\\\\wsl$\\Ubuntu\\home\\ada\\work', '~\\work'],
  ['projects/-Users-ada-work-shop/a.jsonl', 'projects/~-work-shop/a.jsonl'],
  ['-home-ada-shop C--Users-ada-shop projects/-root-shop', '~-shop ~-shop projects/~-shop'],
  ['請閱讀/Users/ada/a.md', '請閱讀~/a.md'],
  ['メモは/home/adaにあります。路径是C:\\Users\\ada\\a', 'メモは~にあります。路径是~\\a'],
  [' Directory of C:\\Users\\Inés de Mora\r\n', ' Directory of ~\r\n'],
  ['C:\\Users\\Inés Mora is mine', '~ is mine'],
  ['cd "/c/Users/Inés Mora/a" "C:\\Users\\ines mora"', 'cd "~/a" "~"'],
  ['ls /mnt/c/Users/Ada\\ Lovelace/a /home/204817/a', 'ls ~/a ~/a'],
] as const)('hides %s', ([text, expected]) => {
  expect(hideHomeFolders(text)).toBe(expected);
});

test.for([
  'https://example.com/home/ada http://localhost:3000/Users/1 https://home/a',
  'src/home/page.ts ./home/a ../Users/a ${base}/home/a ~/home/a',
  '</root> /rooted /root.txt cli/root/a',
  '/Users/Shared/a /users/42 /home/$USER',
  'GET /Users/42/orders, PUT /Users/204817, /Users/7',
  '--home-dir-mode my-home-page-title',
])('leaves %s', (text) => {
  expect(hideHomeFolders(text)).toBe(text);
});
