import { planOf } from '../../transcript/calls/plan.ts';
import { statusOf } from '../../transcript/calls/status.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { isBareRejection, proseBlocks, resultBlocks, textBlocks } from './result.ts';
import type { Block, Presenter } from './view.ts';

function titleOf(plan: string): string {
  return /^#{1,3} +(.+)/m.exec(plan)?.[1] ?? plan.trim().split('\n', 1)[0] ?? '';
}

function withoutEcho(body: string, plan: string): string {
  const heading = /^## Approved Plan.*:\n/m.exec(body);
  if (!heading) return body;
  const echo = body.slice(heading.index + heading[0].length);
  return echo.trim() === plan.trim() ? body.slice(0, heading.index).trim() : body;
}

export const presentPlan: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const plan = planOf(call) ?? '';
  const proposed = inputs.take('plan');
  const document: Block[] = plan ? [{ type: 'prose', markdown: plan }] : [];
  const isApproved = statusOf(call) === 'ok' && /^User has approved/.test(call.result?.text ?? '');
  const view = assemble(call, {
    name: 'Plan',
    subject: titleOf(plan),
    outcome: isApproved ? 'approved' : undefined,
    activity: 'other',
    prominent: true,
    blocks: [
      ...document,
      ...(proposed?.trim() === plan.trim() ? [] : proseBlocks('As first proposed', proposed)),
      ...inputs.rest(),
      ...resultBlocks(call, (body) => textBlocks('Result', withoutEcho(body, plan))),
    ],
  });
  // Accepting a plan and clearing the context is recorded in the same words as turning it down.
  return isBareRejection(call) ? { ...view, status: 'ok', outcome: 'not run here' } : view;
};
