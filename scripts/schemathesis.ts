// Tests a throw-away server against its own OpenAPI document. Arguments go on to Schemathesis.
//   pip install schemathesis && npx tsx scripts/schemathesis.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { spawnServer } from "../e2e/server";

const EXCLUDED_OPERATIONS = [
  // These set an outbound URL, or make the server call one.
  "putJudge|putSettings(Alerts|Llm|Judge|Github|TicketWebhook)|post(JudgeTest|AlertsTest|EvalsDrafts|.*Ticket|.*Judgement)|getAuth.*",
  // These enable authentication.
  "putPeople|postPeopleLink|postKeys",
  // This deletes the data that the other requests use.
  "deleteDemo",
];

const server = await spawnServer({ args: ["--demo"] });
try {
  await server.waitUntilIdle();
  const fetchItems = async (route: string): Promise<Record<string, string>[]> =>
    (await server.get(`/api/v1/${route}project=demo`)).items;
  const [answers, fixes, documents, releases] = await Promise.all(
    ["answers?flagged=true&", "fixes?", "documents?", "releases?"].map(fetchItems),
  );
  const { chunks } = await server.get(`/api/v1/documents/${documents![0]!.id}?project=demo`);
  // Most generated ids and names would return 404, so real ones are mixed in.
  const realValues = {
    "query.project": ["demo"],
    "query.baseline": releases!.map(({ release }) => release),
    "query.candidate": releases!.map(({ release }) => release),
    "body.traceId": answers!.map(({ traceId }) => traceId),
  };
  const ids = { answers, fixes, documents, chunks };
  const settings = [
    ...Object.values(realValues).map((values, index) => `dictionaries.d${index}.values = ${JSON.stringify(values)}`),
    ...Object.entries(ids).map(
      ([kind, resources]) =>
        `dictionaries.${kind}.values = ${JSON.stringify(resources.map(({ id }: { id: string }) => id))}`,
    ),
    ...Object.keys(realValues).map(
      (name, index) => `parameters."${name}" = { dictionary = "d${index}", probability = 0.8 }`,
    ),
    ...Object.keys(ids).map(
      (kind) =>
        `[[operations]]\ninclude-path-regex = "^/api/v1/${kind}/"\nparameters."path.id" = { dictionary = "${kind}", probability = 0.8 }`,
    ),
  ];
  const config = path.join(server.data, "schemathesis.toml");
  writeFileSync(config, settings.join("\n"));
  const options = {
    "exclude-operation-id-regex": `^(${EXCLUDED_OPERATIONS.join("|")})$`,
    // The schema cannot express every validation rule, and an empty parameter counts as absent.
    "exclude-checks": "positive_data_acceptance,negative_data_rejection",
    "max-examples": 30,
    "max-redirects": 0,
    seed: 1,
  };
  const optionArgs = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const childProcess = spawn(
    "schemathesis",
    ["--config-file", config, "run", `${server.url}/api/v1/openapi.json`, ...optionArgs, ...process.argv.slice(2)],
    { cwd: server.data, stdio: "inherit" },
  );
  [process.exitCode] = await once(childProcess, "exit");
} finally {
  await server.stop();
}
