import { expect, test } from "vitest";
import { getCurrentFeedback } from "./current-votes";
import { partitionScores } from "./votes";

const createScore = (name, valueOrLabel, overrides = {}) => ({
  traceId: "t",
  spanId: null,
  id: null,
  name,
  comment: null,
  by: null,
  userId: null,
  at: 1,
  ...(typeof valueOrLabel === "string" ? { label: valueOrLabel, value: null } : { label: null, value: valueOrLabel }),
  ...overrides,
});

test.each([
  ["user-feedback", 0, "down"],
  ["User Feedback", -1, "down"],
  ["userFeedback", 1, "up"],
  ["thumbs", "no", "down"],
  ["thumbs_down", true, "down"],
  ["thumbs_up_down", false, "down"],
  ["csat", 1, "down"],
  ["stars", 4, "up"],
  ["user_rating", 2, "down"],
  ["anything", "👎", "down"],
  ["user_rating", 1, undefined],
  ["stars", 3, undefined],
  ["helpfulness", 0, undefined],
  ["user_frustration", 1, undefined],
  ["llm_judge_feedback", 0, undefined],
])("%s = %s is a vote of %s, and otherwise a signal", (name, valueOrLabel, rating) => {
  const { votes, signals } = partitionScores([createScore(name, valueOrLabel)]);
  expect([votes[0]?.rating, signals.length]).toEqual([rating, rating ? 0 : 1]);
});

test("a judge never votes, whatever the setting says", () => {
  const rules = { votes: ["thumbs = 0"], signals: [] };
  expect(partitionScores([createScore("thumbs", 0, { by: "machine" })], rules).votes).toEqual([]);
});

const listFeedback = (...scores) => getCurrentFeedback(partitionScores(scores).votes);

test.each([[null], ["jo"]])("a comment sent as a score of its own joins the vote of the user %s", (userId) => {
  const comment = createScore("user_comment", null, { id: "a", userId, comment: "Out of date", at: 2 });
  for (const at of [1, 3])
    expect(listFeedback(comment, createScore("thumbs", 0, { id: "b", userId, at }))).toMatchObject([
      { rating: "down", comment: "Out of date" },
    ]);
});

test("scores with different ids are one vote only if they have one user", () => {
  const createScores = (userId) => [
    createScore("thumbs", 0, { id: "a", userId, comment: "Out of date" }),
    createScore("thumbs", 1, { id: "b", userId, at: 2 }),
  ];
  expect(listFeedback(...createScores(null))).toMatchObject([
    { rating: "up", comment: null },
    { rating: "down", comment: "Out of date" },
  ]);
  expect(listFeedback(...createScores("jo"))).toMatchObject([{ rating: "up", comment: null }]);
});
