import type { ToolCall } from '../../transcript/types.ts';
import { asArray, asObject, asString, type Json } from '../../util/json.ts';
import { shorten } from '../../util/text.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { resultBlocks } from './result.ts';
import type { Block, Choice, Presenter } from './view.ts';

type Question = Extract<Block, { type: 'question' }>;

const ANSWERED =
  /^(?:User has answered your questions|Your questions have been answered): ([^]*)\. You can now continue with (?:the user's|these) answers in mind\.$/;

function answerTo(question: string, { result }: ToolCall): string | undefined {
  if (!result || result.isError) return undefined;
  const recorded = asObject(result.twin.answers)[question];
  if (typeof recorded === 'string') return recorded;
  if (Array.isArray(recorded)) return recorded.flatMap((part) => asString(part) ?? []).join(', ');
  const printed = result.text.split(`"${question}"="`, 2)[1];
  return /^([^]*?)"(?:, "|\. You can now| selected preview:| user notes:|$)/.exec(
    printed ?? '',
  )?.[1];
}

function questionOf(entry: Json, call: ToolCall): Question[] {
  const { question, header, options, multiSelect } = asObject(entry);
  if (typeof question !== 'string') return [];
  const answer = answerTo(question, call);
  const isOneLabel = asArray(options).some(
    (option) => (asObject(option).label ?? option) === answer,
  );
  const isChosen = (label: string) =>
    answer === label ||
    (multiSelect === true && !isOneLabel && `, ${answer ?? ''}, `.includes(`, ${label}, `));
  const choices = asArray(options).flatMap((option): Choice[] => {
    const label = asString(option) ?? asString(asObject(option).label);
    const description = asString(asObject(option).description);
    return label ? [{ label, description, chosen: isChosen(label) }] : [];
  });
  return [{ type: 'question', label: asString(header), question, choices, answer }];
}

/** A question block has a place for everything in it. */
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

export const presentQuestion: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const entries = asArray(call.input.questions);
  const questions = entries.flatMap((entry) => questionOf(entry, call));
  if (entries.length > 0 && entries.every(isPlainQuestion)) inputs.drop('questions');

  const answered = questions.filter(({ answer }) => answer !== undefined);
  const shown = answered.map(({ question, answer = '' }) => `"${question}"="${answer}"`).join(', ');
  const result = resultBlocks(call, (body) =>
    ANSWERED.exec(body)?.[1] === shown ? [] : undefined,
  );
  return assemble(call, {
    name: questions.length > 1 ? 'Questions' : 'Question',
    subject: questions[0]?.question ?? asString(call.input.question) ?? '',
    outcome: shorten(answered.map(({ answer }) => answer).join('; '), 60),
    activity: 'other',
    prominent: true,
    blocks: [...questions, ...inputs.rest(), ...result],
  });
};
