import { toPrintableLine } from "@/lib/shared/text/printable";
import type { GateDecision } from "./gate";
import { formatCaseName, CHANGE_TITLES } from "./gate-report";
import type { CasePair } from "./pair-cases";

interface JunitTestCase {
  name: string;
  outcome?: "failure" | "error" | "skipped";
  message: string;
}

/** A failing case that does not block the release is skipped, so that the report fails only when the gate does. */
function getTestOutcome({ change, shown, mustPass }: CasePair, { verdict }: GateDecision): JunitTestCase["outcome"] {
  if (change === "unjudged") return "error";
  if (shown.status === "passed") return undefined;
  return mustPass || (change === "broken" && verdict !== "pass") ? "failure" : "skipped";
}

function countOutcomes(tests: JunitTestCase[]): Record<string, number> {
  const countOutcome = (targetOutcome: JunitTestCase["outcome"]): number =>
    tests.filter(({ outcome }) => outcome === targetOutcome).length;
  return {
    tests: tests.length,
    failures: countOutcome("failure"),
    errors: countOutcome("error"),
    skipped: countOutcome("skipped"),
  };
}

function formatElement(name: string, attributes: Record<string, string | number>, children: string[] = []): string {
  const escapeXml = (value: string): string =>
    toPrintableLine(value, 1000).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const openingTag = [
    name,
    ...Object.entries(attributes).map(([key, value]) => `${key}="${escapeXml(String(value))}"`),
  ].join(" ");
  return children.length ? `<${openingTag}>\n${children.join("\n")}\n</${name}>` : `<${openingTag}/>`;
}

export function formatGateJunit(decision: GateDecision): string {
  const suites: Record<string, JunitTestCase[]> = {
    gate: decision.checks.map(({ name, status, message }) => ({
      name,
      outcome: status === "passed" ? undefined : status === "failed" ? "failure" : "error",
      message,
    })),
    cases: Object.values(decision.cases)
      .flat()
      .map((pair) => ({
        name: formatCaseName(pair),
        outcome: getTestOutcome(pair, decision),
        message: `${CHANGE_TITLES[pair.change]}. ${pair.reason}`,
      })),
  };
  const checkers = formatElement("property", { name: "checkers", value: decision.checkers.join(", ") });
  const properties = formatElement("properties", {}, [checkers]);
  const body = Object.entries(suites).map(([suite, tests]) => {
    const cases = tests.map(({ name, outcome, message }) =>
      formatElement(
        "testcase",
        { classname: `ragcause.${suite}`, name },
        outcome ? [formatElement(outcome, { message })] : [],
      ),
    );
    return formatElement("testsuite", { name: suite, ...countOutcomes(tests) }, [properties, ...cases]);
  });
  const root = formatElement("testsuites", { name: "ragcause", ...countOutcomes(Object.values(suites).flat()) }, body);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
