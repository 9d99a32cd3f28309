CREATE TABLE `attribute_chunk_usage` (
	`project` text NOT NULL,
	`token` text NOT NULL,
	`key` text NOT NULL,
	`retrieved` integer NOT NULL,
	`shown` integer NOT NULL,
	`used` integer NOT NULL,
	`blamed` integer NOT NULL,
	PRIMARY KEY(`project`, `token`, `key`)
);
--> statement-breakpoint
DROP INDEX `label_counts_answers`;--> statement-breakpoint
DROP INDEX `label_counts_first_at`;--> statement-breakpoint
CREATE INDEX `label_counts_answers` ON `label_counts` (`project`,`environment`,`label`,`answers`,`first_at`,`value`);--> statement-breakpoint
CREATE INDEX `label_counts_first_at` ON `label_counts` (`project`,`environment`,`label`,`first_at`,`value`);--> statement-breakpoint
CREATE INDEX `answers_fix_user` ON `answers` (`project`,`user_id`,`fix`,`environment`,`release`,`at`,`reviewed`) WHERE "answers"."fix" is not null and "answers"."user_id" is not null;--> statement-breakpoint
-- The existing attribute rollups lack the new table. The rollup job finds their attributes again and rebuilds them.
UPDATE answers SET rollup_tokens = NULL WHERE rollup_tokens IS NOT NULL;--> statement-breakpoint
DELETE FROM counts WHERE rollup LIKE '0qzm%';--> statement-breakpoint
DELETE FROM usage_counts WHERE rollup LIKE '0qzm%';--> statement-breakpoint
DELETE FROM attribute_rollups;
