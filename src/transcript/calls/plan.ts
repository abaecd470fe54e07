import { asString } from '../../util/json.ts';
import type { ToolCall } from '../types.ts';

const PLAN_TOOLS = new Set(['ExitPlanMode', 'exit_plan_mode']);

/** The plan as it was approved, which the person may have edited; otherwise as it was proposed. */
export function planOf(call: ToolCall): string | undefined {
  if (!PLAN_TOOLS.has(call.name)) return undefined;
  const echoed = /^## Approved Plan.*:\n([^]*)/m.exec(call.result?.text ?? '')?.[1];
  return [call.result?.twin.plan, call.input.plan, echoed]
    .map(asString)
    .find((plan) => plan?.trim());
}
