// How well questions are grouped into topics: npx tsx bench/accuracy/topics.ts DATA_DIRECTORY [--list]
// With --list, it also prints the ten largest groups of each set.
import { readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type { ChatMessage, Chunk } from "@/lib/assembly/answer";
import type { Fix } from "@/lib/diagnosis/lookup";
import { createTestAnswer } from "@/lib/diagnosis/test-answer";
import { describeGroup } from "@/lib/features/fixes/describe-fix";
import { buildTopic } from "@/lib/pipeline/lookups/build-topic";
import { embedTopic } from "@/lib/pipeline/lookups/embed-topic";
import { PassageIndex } from "@/lib/pipeline/lookups/search/passage-index";
import type { TermTopic } from "@/lib/pipeline/lookups/term-topics";
import { TopicClusters } from "@/lib/pipeline/lookups/topic-clusters";
import { createSeededRandom } from "@/lib/shared/stats/random";
import { sumBy } from "@/lib/shared/stats/summaries";
import { openCachedEmbedder } from "./cached-embedder";
import { readLabelledRows } from "./labelled";

interface LabelledQuestion {
  question: string;
  history: ChatMessage[];
  label: string;
  answer?: string;
  chunks?: Chunk[];
}
type GroupMember = Fix & { label: string };

const ORDER_COUNT = 5;
const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { list: { type: "boolean" } } });
const embedTexts = await openCachedEmbedder();
const emptyIndex = new PassageIndex([], async () => [], false);

function readWrittenQuestions(): LabelledQuestion[] {
  const sections = readFileSync(path.join(import.meta.dirname, "topic-questions.txt"), "utf8").split(/^= /m);
  return sections.slice(1).flatMap((section) => {
    const [label = "", ...questions] = section.trim().split("\n");
    return questions.map((question) => ({ question, history: [], label }));
  });
}

/** A question's label is its conversation. */
function readConversationQuestions(file: string, cause?: string): LabelledQuestion[] {
  type Row = LabelledQuestion & { cause: string; meta: { group: string } };
  return readLabelledRows<Row>(path.join(positionals[0] ?? "", file))
    .filter((row) => !cause || row.cause === cause)
    .map((row) => ({ ...row, label: row.meta.group }));
}

/** As on a server, each question is assigned when it arrives, and once more afterwards. */
async function groupQuestions(
  questions: LabelledQuestion[],
  hasEmbedder: boolean,
  seed: number,
): Promise<GroupMember[][]> {
  const random = createSeededRandom(seed);
  const shuffled = questions.map((row) => ({ ...row, order: random() })).sort((a, b) => a.order - b.order);
  const termTopics: TermTopic[] | undefined = hasEmbedder ? undefined : [];
  const members = [];
  for (const [index, { question, history, label, answer: reply = "", chunks = [] }] of shuffled.entries()) {
    const answer = createTestAnswer({ question, history, answer: reply, chunks });
    const topic = buildTopic(answer, emptyIndex, undefined, termTopics);
    const details = hasEmbedder ? await embedTopic(answer, topic, embedTexts) : topic;
    members.push({ id: String(index), kind: "topic" as const, ...details, label, isFollowUp: history.length > 0 });
  }
  const clusters = new TopicClusters();
  for (const member of [...members, ...members])
    if (member.embedding) member.topic = clusters.assign(member.id, member.embedding, member.topic, member);
  return [...Map.groupBy(members, ({ topic }) => topic).values()].sort((a, b) => b.length - a.length);
}

const countMajority = (group: GroupMember[]): number =>
  Math.max(...Array.from(Map.groupBy(group, ({ label }) => label).values(), ({ length }) => length));

const sets = {
  "written questions": readWrittenQuestions(),
  "mtrag-live.dev, missing context": readConversationQuestions(
    "attribution/mtrag-live.dev.jsonl.gz",
    "missing_context",
  ),
  "mtrag-live.dev, whole run": readConversationQuestions("runs/mtrag-live.dev.jsonl.gz"),
};
for (const [name, questions] of Object.entries(sets)) {
  console.log(
    `\n## ${name}: ${questions.length} questions, ${new Set(questions.map(({ label }) => label)).size} labels\n`,
  );
  for (const hasEmbedder of [false, true]) {
    const runs: GroupMember[][][] = [];
    for (let seed = 1; seed <= ORDER_COUNT; seed++) runs.push(await groupQuestions(questions, hasEmbedder, seed));
    const formatShare = (getCount: (groups: GroupMember[][]) => number): string =>
      `${Math.round((100 * sumBy(runs, getCount)) / ORDER_COUNT / questions.length)}%`;
    console.log(
      `By ${hasEmbedder ? "embeddings" : "terms"}: ${Math.round(sumBy(runs, ({ length }) => length) / ORDER_COUNT)} groups,`,
      `purity ${formatShare((groups) => sumBy(groups, countMajority))},`,
      `${formatShare((groups) => groups.slice(0, 10).flat().length)} of questions in the ten largest.`,
    );
    for (const group of options.list && hasEmbedder ? runs[0]!.slice(0, 10) : []) {
      console.log(`\n### ${describeGroup(group).title}\n`);
      for (const { subject } of group) console.log(`- ${subject}`);
    }
  }
}
