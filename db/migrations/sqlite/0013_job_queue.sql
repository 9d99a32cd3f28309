CREATE TABLE `jobs` (
	`trace_id` text NOT NULL,
	`kind` text NOT NULL,
	`project` text NOT NULL,
	`id` text NOT NULL,
	`priority` integer NOT NULL,
	`due_at` integer NOT NULL,
	`failure_count` integer NOT NULL,
	PRIMARY KEY(`trace_id`, `kind`, `project`, `id`)
);
--> statement-breakpoint
CREATE INDEX `jobs_order` ON `jobs` (`kind`,`project`,`priority`,`due_at`);--> statement-breakpoint
ALTER TABLE `alerts` ADD `has_failed` integer DEFAULT false NOT NULL;--> statement-breakpoint
INSERT INTO jobs SELECT trace_id, 'lookup', '', answer_id, priority, due_at, 0 FROM lookup_queue;--> statement-breakpoint
INSERT INTO jobs SELECT '', 'alert', project, id, 0, 1000 * due_at, attempts FROM alerts WHERE due_at IS NOT NULL;--> statement-breakpoint
INSERT INTO jobs SELECT trace_id, 'replay', project, id, CASE WHEN group_replay_id IS NULL THEN 0 ELSE 1 END, 1000 * created_at, 0 FROM replays WHERE state = 'running';--> statement-breakpoint
INSERT INTO jobs SELECT trace_id, 'staleJudgement', '', answer_id, 0, 0, 0 FROM judgements WHERE state = 'stale';--> statement-breakpoint
INSERT INTO jobs SELECT DISTINCT '', 'erasure', '', erasure_id, 0, 0, 0 FROM erasure_steps;--> statement-breakpoint
INSERT INTO jobs SELECT '', name, '', '', 0, 0, 0 FROM settings WHERE name IN ('repricingScan', 'outdatedScan', 'spanIndex');--> statement-breakpoint
UPDATE alerts SET has_failed = true WHERE due_at IS NULL AND delivered_at IS NULL;--> statement-breakpoint
DROP TABLE `lookup_queue`;--> statement-breakpoint
DROP INDEX `alerts_due`;--> statement-breakpoint
ALTER TABLE `alerts` DROP COLUMN `due_at`;--> statement-breakpoint
UPDATE settings SET name = CASE name WHEN 'untidySince' THEN 'lastDeletionAt' WHEN 'tidySince' THEN 'lastPurgedDeletionAt' WHEN 'touchedAt' THEN 'healthProbeAt' WHEN 'front' THEN 'priorityReleases' ELSE name END;
