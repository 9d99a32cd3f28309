import type { DiagnosisRule } from "../diagnosis-context";
import { quoteText } from "../wording";

export const findWrongRoute: DiagnosisRule = ({ answer: { route, expected, stages } }) => {
  if (!route || !expected.route || route.trim().toLowerCase() === expected.route.trim().toLowerCase()) return [];
  const router = stages.find(({ kind }) => kind === "route");
  return [
    {
      kind: "route.wrong",
      basis: "proven",
      message: `The question was routed to ${quoteText(route, 40)} but belongs with ${quoteText(expected.route, 40)}; add questions like it to the router’s examples.`,
      pointer: router ? { spanId: router.spanId } : {},
    },
  ];
};
