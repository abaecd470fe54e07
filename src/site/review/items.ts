// The review's rows. Users' text only ever becomes text nodes.
import type { ReviewAction, ReviewList } from '../../model/review.ts';
import { formatDate, plural, shortId } from '../../util/format.ts';
import { make } from '../scripts/dom.ts';

export interface Choice {
  key: string;
  label: string;
  step: ReviewAction;
}

export interface Row {
  /** The same row has the same id in the next list. */
  id: string;
  classes: string[];
  content: Node[];
  /** The first is the one that keeps it. */
  choices: Choice[];
  /** It still needs a decision. */
  isOpen: boolean;
}

const facts = (...parts: (string | false | null)[]) =>
  make('p', { className: 'facts' }, parts.filter(Boolean).join(' · '));

const keep = (step: ReviewAction): Choice => ({ key: 'y', label: 'Keep', step });
const drop = (session: string): Choice => ({
  key: 'D',
  label: 'Drop the session',
  step: { action: 'drop', session },
});
const takeOut = (session: string, message: string): Choice[] => [
  { key: 'W', label: 'Withdraw the message', step: { action: 'withdraw', session, message } },
  drop(session),
];

function row(id: string, isKept: boolean, content: Node[], choices: Choice[]): Row {
  return { id, classes: isKept ? ['kept'] : [], content, choices, isOpen: !isKept };
}

const KINDS: Record<string, string | undefined> = {
  generated: 'Looks generated',
  password: 'Looks like a password',
  card: 'A card number',
  telephone: 'A telephone number',
};

export function sectionsOf(
  { sessions, suspects, files, images }: ReviewList,
  imageAt: (path: string) => HTMLImageElement,
): [heading: string, rows: Row[]][] {
  const titles = new Map(sessions.map(({ id, title }) => [id, title]));
  const titleOf = (id: string) => titles.get(id) ?? `Session ${shortId(id)}`;

  const suspectRows = suspects.map(({ value, before, after, session, message, ...rest }) =>
    row(
      `suspect/${value}`,
      rest.isKept,
      [
        make('pre', {}, before.trimStart(), make('mark', {}, value), after),
        facts(
          KINDS[rest.kind] ?? rest.kind,
          titleOf(session),
          rest.sessions > 1 && `and ${plural(rest.sessions - 1, 'other session')}`,
        ),
      ],
      [
        keep({ action: 'keep', value }),
        { key: 'r', label: 'Redact everywhere', step: { action: 'redact', value } },
        ...takeOut(session, message),
      ],
    ),
  );
  const messageRow = (
    item: string,
    { session, message, isKept }: (typeof files | typeof images)[number],
    content: Node[],
  ) =>
    row(
      `item/${message}/${item}`,
      isKept,
      [...content, facts(titleOf(session))],
      [keep({ action: 'keep-item', session, message, item }), ...takeOut(session, message)],
    );
  const fileRows = files.map((one) =>
    messageRow(one.call, one, [make('h3', {}, one.path), make('pre', {}, one.excerpt)]),
  );
  const imageRows = images.map((one) =>
    messageRow(one.file, one, [imageAt(`/images/${one.session}/${one.file}`)]),
  );
  const sessionRows = sessions.flatMap(({ id, title, directory, prompts, isKept, ...rest }) => {
    const kept = keep({ action: 'keep-session', session: id });
    const about = facts(
      directory,
      rest.author,
      formatDate(rest.day),
      rest.isPushed && 'partly pushed',
    );
    return [
      row(`session/${id}`, isKept, [make('h3', {}, title), about], [kept, drop(id)]),
      ...prompts.map(({ message, text, note }, at): Row => ({
        id: `prompt/${message}/${at}`,
        classes: ['prompt'],
        content: [make('p', {}, note ? make('mark', {}, `${note}: `) : '', text || '(No text)')],
        choices: [{ ...kept, label: 'Keep the session' }, ...takeOut(id, message)],
        isOpen: false,
      })),
    ];
  });
  return [
    ['Suspects, the likeliest first', suspectRows],
    ['Files whose names suggest secrets', fileRows],
    ['Images, which no rule can read', imageRows],
    ['Sessions and what was typed', sessionRows],
  ];
}
