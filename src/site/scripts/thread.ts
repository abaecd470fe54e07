// The order matters: the remembered depth is applied before a link unfolds its message.
import './depth-switch.ts';
import './session-text.ts';
import './prompt-outline.ts';
import './key-help.ts';
import './copy.ts';
import './download.ts';
