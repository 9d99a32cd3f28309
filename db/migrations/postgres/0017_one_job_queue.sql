DO $$ BEGIN IF to_regclass('pg_dist_partition') IS NOT NULL THEN PERFORM undistribute_table(logicalrelid) FROM pg_dist_partition WHERE logicalrelid = 'jobs'::regclass; END IF; END $$;--> statement-breakpoint
DROP INDEX "jobs_order";--> statement-breakpoint
CREATE INDEX "jobs_order" ON "jobs" USING btree ("kind","project","priority","due_at") WHERE "jobs"."due_at" >= 0;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "deadline_at" bigint;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "revision" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "min_revision" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "jobs" ADD COLUMN "scope" text collate "C";--> statement-breakpoint
CREATE INDEX "jobs_scope" ON "jobs" USING btree ("scope","priority") WHERE "jobs"."scope" is not null;--> statement-breakpoint
-- A large backlog of model jobs must not postpone the vacuuming of finished analyses.
ALTER TABLE "jobs" SET (autovacuum_vacuum_scale_factor = 0.02);--> statement-breakpoint
INSERT INTO jobs SELECT trace_id, 'analysis', '', '', priority, 1000 * due_at, 0, 1000 * deadline_at, revision, min_revision, NULL FROM queue;--> statement-breakpoint
INSERT INTO jobs (trace_id, kind, project, id, priority, due_at, failure_count, scope) SELECT trace_id, 'model', '', id, turn, 0, 0, project || '/' || release FROM answers WHERE turn IS NOT NULL;--> statement-breakpoint
INSERT INTO jobs (trace_id, kind, project, id, priority, due_at, failure_count) SELECT trace_id, 'judgement', project, answer_id, 0, 1000 * at, 0 FROM judgements WHERE state = 'asked';--> statement-breakpoint
DROP TABLE "queue" CASCADE;--> statement-breakpoint
DROP INDEX "answers_turn";--> statement-breakpoint
DROP INDEX "answers_release_turn";--> statement-breakpoint
ALTER TABLE "answers" DROP COLUMN "turn";
