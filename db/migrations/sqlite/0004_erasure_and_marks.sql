CREATE TABLE `case_sources` (
	`answer_id` text NOT NULL,
	`project` text NOT NULL,
	`case_id` text NOT NULL,
	`user_id` text,
	PRIMARY KEY(`answer_id`, `project`, `case_id`)
);
--> statement-breakpoint
CREATE TABLE `erasure_steps` (
	`erasure_id` text NOT NULL,
	`position` integer NOT NULL,
	`step` text NOT NULL,
	PRIMARY KEY(`erasure_id`, `position`)
);
--> statement-breakpoint
CREATE TABLE `erasures` (
	`id` text PRIMARY KEY NOT NULL,
	`project` text NOT NULL,
	`actor` text,
	`counts` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `expired_answers` (
	`answer_hash` integer PRIMARY KEY NOT NULL,
	`day` integer NOT NULL,
	`dimensions_hash` integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE `chunk_marks` ADD `fingerprint` text;--> statement-breakpoint
ALTER TABLE `eval_results` ADD `user_id` text;--> statement-breakpoint
INSERT INTO case_sources (answer_id, project, case_id) SELECT answer_id, project, id FROM golden_cases WHERE answer_id IS NOT NULL;
