// The tools that put something to the person: a plan to approve, or questions.
import { textBlocks, type Question } from '../../../model/actions.ts';
import { asArray, asObject, asString, without, type Json } from '../../../util/json.ts';
import type { RecordedCall } from '../../agent.ts';
import {
  isBareRejection,
  resultBlocks,
  statusOf,
  withoutTexts,
  type Interpreter,
} from '../results.ts';

const ANSWERED =
  /^(?:User has answered your questions|Your questions have been answered): ([^]*)\. You can now continue with (?:the user's|these) answers in mind\.$/;

function withoutEcho(body: string, plan: string): string {
  const heading = /^## Approved Plan.*:\n/m.exec(body);
  if (!heading) return body;
  const echo = body.slice(heading.index + heading[0].length);
  return echo.trim() === plan.trim() ? body.slice(0, heading.index).trim() : body;
}

export const proposePlan: Interpreter = (call) => {
  const { text: result = '', structured = {} } = call.result ?? {};
  const echoed = /^## Approved Plan.*:\n([^]*)/m.exec(result)?.[1];
  const text = [structured.plan, call.input.plan, echoed].map(asString).find((one) => one?.trim());
  return {
    kind: 'plan',
    label: 'Plan',
    text,
    proposed: asString(call.input.plan),
    outcome:
      statusOf(call) === 'ok' && result.startsWith('User has approved') ? 'approved' : undefined,
    // Accepting a plan and clearing the context is recorded in the same words as turning it down.
    isUndecided: isBareRejection(call),
    inputs: withoutTexts(call.input, 'plan'),
    output: resultBlocks(call, (body) => textBlocks('Result', withoutEcho(body, text ?? ''))),
  };
};

function answerTo(question: string, { result }: RecordedCall): string | undefined {
  if (!result || result.isError) return undefined;
  const recorded = asObject(result.structured.answers)[question];
  if (typeof recorded === 'string') return recorded;
  if (Array.isArray(recorded)) return recorded.flatMap((part) => asString(part) ?? []).join(', ');
  const printed = result.text.split(`"${question}"="`, 2)[1];
  return /^([^]*?)"(?:, "|\. You can now| selected preview:| user notes:|$)/.exec(
    printed ?? '',
  )?.[1];
}

function questionOf(entry: Json, call: RecordedCall): Question[] {
  const { question, header, options, multiSelect } = asObject(entry);
  if (typeof question !== 'string') return [];
  const answer = answerTo(question, call);
  const isOneLabel = asArray(options).some(
    (option) => (asObject(option).label ?? option) === answer,
  );
  const isChosen = (label: string) =>
    answer === label ||
    (multiSelect === true && !isOneLabel && `, ${answer ?? ''}, `.includes(`, ${label}, `));
  const choices = asArray(options).flatMap((option): Question['choices'] => {
    const label = asString(option) ?? asString(asObject(option).label);
    const description = asString(asObject(option).description);
    return label ? [{ label, description, chosen: isChosen(label) }] : [];
  });
  return [{ type: 'question', label: asString(header), question, choices, answer }];
}

/** Whether a question block shows all that this entry of `questions` holds. */
function isPlainQuestion(entry: Json): boolean {
  const { question, header = '', options = [], multiSelect, ...rest } = asObject(entry);
  const isPlainOption = (option: Json) => {
    const { label, description = '', ...more } = asObject(option);
    return Boolean(asString(label)) && typeof description === 'string' && !Object.keys(more).length;
  };
  const hasText = typeof question === 'string' && typeof header === 'string';
  return (
    hasText && !Object.keys(rest).length && Array.isArray(options) && options.every(isPlainOption)
  );
}

export const ask: Interpreter = (call) => {
  const entries = asArray(call.input.questions);
  const questions = entries.flatMap((entry) => questionOf(entry, call));
  const isShownWhole = entries.length > 0 && entries.every(isPlainQuestion);
  const answers = questions
    .flatMap(({ question, answer }) => (answer === undefined ? [] : `"${question}"="${answer}"`))
    .join(', ');
  return {
    kind: 'ask',
    label: questions.length > 1 ? 'Questions' : 'Question',
    subject: questions[0]?.question ?? asString(call.input.question) ?? '',
    questions,
    inputs: isShownWhole ? without(call.input, 'questions') : call.input,
    output: resultBlocks(call, (body) => (ANSWERED.exec(body)?.[1] === answers ? [] : undefined)),
  };
};
