// Every coding agent, by the source that is stored with its sessions.
import type { Agent } from '../agents/agent.ts';
import { claudeCode } from '../agents/claude-code/agent.ts';
import { commonAgent } from '../agents/common/agent.ts';
import { CLAUDE_CODE } from '../model/records.ts';
import { UNNAMED_ASSISTANT } from '../model/transcript.ts';
import { codex } from './codex/agent.ts';
import type { CodingAgent } from './common/coding-agent.ts';
import { copilot } from './copilot/agent.ts';
import { gemini } from './gemini/agent.ts';
import { opencode } from './opencode/agent.ts';
import { pi } from './pi/agent.ts';

/** The agents beside Claude Code. */
export const CODING_AGENTS: CodingAgent[] = [codex, gemini, opencode, copilot, pi];

export const AGENT_NAMES = [CLAUDE_CODE, ...CODING_AGENTS.map(({ name }) => name)];

export function codingAgent(source: string): CodingAgent | undefined {
  return CODING_AGENTS.find(({ name }) => name === source);
}

const AGENTS = new Map<string, Agent>([
  [CLAUDE_CODE, claudeCode],
  ...CODING_AGENTS.map((agent) => [agent.name, commonAgent(agent)] as const),
]);

/** Logs of other kinds are stored in Claude Code's shapes, but it cannot resume or restore them. */
const convertedLog: Agent = { ...claudeCode, resumeCommands: () => undefined, restore: undefined };
const otherAssistant: Agent = { ...convertedLog, assistant: UNNAMED_ASSISTANT };

export function agentOf(source: string): Agent {
  return AGENTS.get(source) ?? (source.startsWith('claude-') ? convertedLog : otherAssistant);
}
