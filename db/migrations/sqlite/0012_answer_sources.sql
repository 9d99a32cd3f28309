ALTER TABLE `answers` ADD `input_digest` text;--> statement-breakpoint
ALTER TABLE `answers` ADD `source` text;