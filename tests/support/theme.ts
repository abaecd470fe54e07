// An archive folder's files that set every key of the theme.
import { IMAGE } from './ingest.ts';

export const PNG = Buffer.from(IMAGE.source.data, 'base64');

export function themed(config = {}) {
  return {
    'stemma.config.json': JSON.stringify({
      logo: 'look/kingfisher.svg',
      darkLogo: 'look/night.png',
      accent: '#0b6e4f',
      styleSheet: 'look/site.css',
      introduction: 'Our *fieldwork*, in [notes](notes/). <script>x</script>',
      headerLinks: [
        { label: 'Almanac <b>', url: '/' },
        { label: 'Spending', url: 'usage/' },
        { label: 'Code', url: 'https://git.example.org/frost?a=1&b=2' },
      ],
      ...config,
    }),
    'look/kingfisher.svg':
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20"><script>x</script></svg>',
    'look/night.png': PNG,
    'look/site.css': "@import './parts/type.css';\n:root { --radius: 7px }",
    'look/parts/type.css': "@font-face { font-family: Sedge; src: url('../Our%20Type.woff2?v=2') }",
    'look/Our Type.woff2': Buffer.from([0x77, 0x4f, 0x46, 0x32, 0, 0xff]),
  };
}
