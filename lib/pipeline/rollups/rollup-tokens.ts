import type { AnswerRow } from "@/db/answers";
import { findMetadataTokens, listAttributeTokens } from "@/db/attribute-filter";
import { selectRollupTokens } from "@/db/attribute-rollups";
import type { Db } from "@/db/db";

/** Sets `rollupTokens` of the new `rows` that have an attribute with rollups. `words` is a row's search text. */
export async function assignRollupTokens(db: Db, rows: (AnswerRow & { words: string })[]): Promise<void> {
  for (const [project, projectRows] of Map.groupBy(rows, (row) => row.project)) {
    const projectTokens = await selectRollupTokens(db, project);
    if (projectTokens.size === 0) continue;
    for (const row of projectRows) {
      const idTokens = listAttributeTokens({ userId: row.userId ?? undefined, sessionId: row.sessionId ?? undefined });
      const tokens = projectTokens.intersection(new Set([...idTokens, ...findMetadataTokens(row.words)]));
      if (tokens.size > 0) row.rollupTokens = [...tokens];
    }
  }
}
