import { expect, test } from "vitest";
import { quantizeEmbedding } from "@/lib/shared/stats/embedding";
import { TopicClusters } from "./topic-clusters";

const createEmbedding = (...values) => quantizeEmbedding(Float32Array.from(values));

test("a question joins a similar topic, and otherwise keeps its own", () => {
  const clusters = new TopicClusters();
  expect([
    clusters.assign("a", createEmbedding(1, 0), "first"),
    clusters.assign("b", createEmbedding(1, 0.3), "second"),
    clusters.assign("c", createEmbedding(0, 1), "third"),
  ]).toEqual(["first", "first", "third"]);
});

test("a reassigned question is not compared with itself, and leaves a topic that it does not fit", () => {
  const clusters = new TopicClusters();
  clusters.add("a", createEmbedding(1, 0), "topic");
  clusters.add("b", createEmbedding(0, 1), "topic");
  expect(clusters.assign("b", createEmbedding(0, 1), "topic")).not.toBe("topic");
  expect(clusters.assign("a", createEmbedding(1, 0), "topic")).toBe("topic");
  expect(clusters.size).toBe(2);
});

test("a follow-up needs a higher similarity than a first turn", () => {
  const assignedTopics = [false, true].map((isFollowUp) => {
    const clusters = new TopicClusters();
    clusters.add("a", createEmbedding(1, 0), "first");
    return clusters.assign("b", createEmbedding(1, 1.2), "second", { isFollowUp });
  });
  expect(assignedTopics).toEqual(["first", "second"]);
});
