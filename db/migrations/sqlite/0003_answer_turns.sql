CREATE TABLE `__new_feedback` (
	`trace_id` text NOT NULL,
	`user_id` text NOT NULL,
	`project` text NOT NULL,
	`span_id` text NOT NULL,
	`score` text NOT NULL,
	`rating` text,
	`comment` text,
	`at` integer NOT NULL,
	`score_id` text NOT NULL,
	PRIMARY KEY(`trace_id`, `user_id`, `project`, `score`, `score_id`, `span_id`, `at`)
);
--> statement-breakpoint
INSERT INTO `__new_feedback`("trace_id", "user_id", "project", "span_id", "score", "rating", "comment", "at", "score_id") SELECT "trace_id", "user_id", "project", coalesce("span_id", ''), "score", "rating", "comment", "at", '' FROM `feedback`;--> statement-breakpoint
DROP TABLE `feedback`;--> statement-breakpoint
ALTER TABLE `__new_feedback` RENAME TO `feedback`;--> statement-breakpoint
ALTER TABLE `answers` ADD `anchor_span_id` text;--> statement-breakpoint
ALTER TABLE `answers` ADD `vote_scope` text;--> statement-breakpoint
ALTER TABLE `queue` ADD `deadline_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `queue` ADD `min_revision` integer DEFAULT 0 NOT NULL;