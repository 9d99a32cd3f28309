DROP INDEX `answers_fix_counts`;--> statement-breakpoint
DROP INDEX `answers_atypical_duration`;--> statement-breakpoint
DROP INDEX `answers_atypical_cost`;--> statement-breakpoint
CREATE INDEX `answers_fix_counts` ON `answers` (`project`,`fix`,`environment`,`release`,`at`,`reviewed`,`user_id`,`rollup_tokens`) WHERE "answers"."fix" is not null;--> statement-breakpoint
CREATE INDEX `answers_atypical_duration` ON `answers` (`project`,`duration_us`,`at`,`cause`,`outcome`,`reviewed`,`rating`) WHERE ("answers"."cause" <> 'none' or "answers"."outcome" <> 'checked' or "answers"."reviewed" or "answers"."rating" = 'down');--> statement-breakpoint
CREATE INDEX `answers_atypical_cost` ON `answers` (`project`,`cost`,`at`,`cause`,`outcome`,`reviewed`,`rating`) WHERE ("answers"."cause" <> 'none' or "answers"."outcome" <> 'checked' or "answers"."reviewed" or "answers"."rating" = 'down');