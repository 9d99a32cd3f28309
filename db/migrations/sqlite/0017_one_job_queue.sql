CREATE TABLE `__new_jobs` (
	`trace_id` text NOT NULL,
	`kind` text NOT NULL,
	`project` text NOT NULL,
	`id` text NOT NULL,
	`priority` integer NOT NULL,
	`due_at` integer NOT NULL,
	`failure_count` integer NOT NULL,
	`deadline_at` integer,
	`revision` integer DEFAULT 0 NOT NULL,
	`min_revision` integer DEFAULT 0 NOT NULL,
	`scope` text,
	PRIMARY KEY(`kind`, `trace_id`, `project`, `id`)
);
--> statement-breakpoint
INSERT INTO `__new_jobs` (trace_id, kind, project, id, priority, due_at, failure_count) SELECT * FROM `jobs`;--> statement-breakpoint
DROP TABLE `jobs`;--> statement-breakpoint
ALTER TABLE `__new_jobs` RENAME TO `jobs`;--> statement-breakpoint
INSERT INTO jobs SELECT trace_id, 'analysis', '', '', priority, 1000 * due_at, 0, 1000 * deadline_at, revision, min_revision, NULL FROM queue;--> statement-breakpoint
INSERT INTO jobs (trace_id, kind, project, id, priority, due_at, failure_count, scope) SELECT trace_id, 'model', '', id, turn, 0, 0, project || '/' || release FROM answers WHERE turn IS NOT NULL;--> statement-breakpoint
INSERT INTO jobs (trace_id, kind, project, id, priority, due_at, failure_count) SELECT trace_id, 'judgement', project, answer_id, 0, 1000 * at, 0 FROM judgements WHERE state = 'asked';--> statement-breakpoint
CREATE INDEX `jobs_order` ON `jobs` (`kind`,`project`,`priority`,`due_at`) WHERE "jobs"."due_at" >= 0;--> statement-breakpoint
CREATE INDEX `jobs_scope` ON `jobs` (`scope`,`priority`) WHERE "jobs"."scope" is not null;--> statement-breakpoint
DROP TABLE `queue`;--> statement-breakpoint
DROP INDEX `answers_turn`;--> statement-breakpoint
DROP INDEX `answers_release_turn`;--> statement-breakpoint
ALTER TABLE `answers` DROP COLUMN `turn`;
