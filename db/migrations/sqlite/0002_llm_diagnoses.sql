ALTER TABLE `judgements` ADD `version` text;--> statement-breakpoint
ALTER TABLE `judgements` ADD `prediction` blob;--> statement-breakpoint
ALTER TABLE `judgements` ADD `diagnosis` blob;--> statement-breakpoint
ALTER TABLE `judgements` ADD `cause` text;--> statement-breakpoint
ALTER TABLE `judgements` ADD `is_sampled` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `judgements` ADD `failure_count` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `judges` ADD `verified_with` text;