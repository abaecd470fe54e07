// What a review shows, as its page and `review --json` get it.
import { plural } from '../util/format.ts';

/** `message` is the uuid that `stemma remove SESSION#MESSAGE` takes. */
interface InMessage {
  session: string;
  message: string;
  isKept: boolean;
}

export interface ReviewedPrompt {
  message: string;
  text: string;
  note?: 'Typed, but not sent' | 'No longer redacted';
}

export interface ReviewedSession {
  id: string;
  title: string;
  directory: string | null;
  author: string;
  startedAt: string | null;
  /** The day of `startedAt` in the archive's time zone, which the page does not know. */
  day: string | null;
  /** Part of it is pushed, so dropping it leaves a notice of withdrawal. */
  isPushed: boolean;
  prompts: ReviewedPrompt[];
  isKept: boolean;
}

export interface ReviewedSuspect extends InMessage {
  value: string;
  kind: string;
  before: string;
  after: string;
  /** How many sessions hold the value. */
  sessions: number;
}

export interface ReviewedImage extends InMessage {
  /** Its name in the session's images folder. */
  file: string;
}

export interface ReviewedFile extends InMessage {
  path: string;
  /** The id of the call that showed it. A message may make several. */
  call: string;
  /** The start of what the call showed. */
  excerpt: string;
}

export interface ReviewList {
  sessions: ReviewedSession[];
  suspects: ReviewedSuspect[];
  images: ReviewedImage[];
  files: ReviewedFile[];
}

export type ReviewAction =
  | { action: 'keep-session' | 'drop'; session: string }
  /** `item` is an image's `file`, or a file's `call`. */
  | { action: 'keep-item'; session: string; message: string; item: string }
  | { action: 'withdraw'; session: string; message: string }
  | { action: 'keep' | 'redact'; value: string };

/** Such as "2 sessions, 1 image". Empty when everything is decided. */
export function describeUndecided({ sessions, suspects, images, files }: ReviewList): string {
  const lists = { suspect: suspects, file: files, image: images, session: sessions };
  return Object.entries(lists)
    .flatMap(([name, list]) => {
      const open = list.filter(({ isKept }) => !isKept).length;
      return open > 0 ? plural(open, name) : [];
    })
    .join(', ');
}
