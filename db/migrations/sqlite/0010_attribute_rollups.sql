CREATE TABLE `attribute_rollups` (
	`project` text NOT NULL,
	`token` text NOT NULL,
	`backfill` text,
	PRIMARY KEY(`project`, `token`)
);
--> statement-breakpoint
ALTER TABLE `answers` ADD `rollup_tokens` text;--> statement-breakpoint
CREATE INDEX `answers_atypical_duration` ON `answers` (`project`,`duration_us`,`at`,`cause`,`outcome`) WHERE ("answers"."cause" <> 'none' or "answers"."outcome" <> 'checked');--> statement-breakpoint
CREATE INDEX `answers_atypical_cost` ON `answers` (`project`,`cost`,`at`,`cause`,`outcome`) WHERE ("answers"."cause" <> 'none' or "answers"."outcome" <> 'checked');