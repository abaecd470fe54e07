export const PRINT_SOURCE = 'claude-print';

/** All that is known of a format after the store. Claude Code's own sessions need no label. */
export const SOURCE_LABELS = new Map([
  [PRINT_SOURCE, 'a Claude Code print-mode log'],
  ['messages', 'a message history'],
  ['claude-ai', 'claude.ai'],
  ['autogen', 'AutoGen'],
  ['agentchat', 'AutoGen AgentChat'],
  ['dify', 'Dify'],
  ['coral', 'Anemoi or Coral'],
]);
