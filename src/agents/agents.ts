import { CLAUDE_CODE } from '../model/records.ts';
import { UNNAMED_ASSISTANT } from '../model/transcript.ts';
import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code/agent.ts';

/** By the source that is stored with a session. */
const AGENTS = new Map<string, Agent>([[CLAUDE_CODE, claudeCode]]);

/** Logs of other kinds are stored in Claude Code's shapes, but it cannot carry on with them. */
const convertedLog: Agent = { ...claudeCode, resumeCommands: () => undefined, restore: undefined };
const otherAssistant: Agent = { ...convertedLog, assistant: UNNAMED_ASSISTANT };

export function agentOf(source: string): Agent {
  return AGENTS.get(source) ?? (source.startsWith('claude-') ? convertedLog : otherAssistant);
}
