CREATE TABLE `api_keys` (
	`hash` text PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`name` text NOT NULL,
	`project` text NOT NULL,
	`scope` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `audit` (
	`at` integer NOT NULL,
	`actor` text,
	`project` text NOT NULL,
	`action` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_at` ON `audit` (`at`);--> statement-breakpoint
CREATE TABLE `invitations` (
	`hash` text PRIMARY KEY NOT NULL,
	`email` text,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `members` (
	`email` text NOT NULL,
	`project` text NOT NULL,
	`role` text NOT NULL,
	PRIMARY KEY(`email`, `project`)
);
--> statement-breakpoint
CREATE TABLE `alerts` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`environment` text NOT NULL,
	`kind` text NOT NULL,
	`text` text NOT NULL,
	`path` text NOT NULL,
	`at` integer NOT NULL,
	`due_at` integer,
	`attempts` integer NOT NULL,
	`delivered_at` integer,
	`error` text,
	PRIMARY KEY(`project`, `id`)
);
--> statement-breakpoint
CREATE INDEX `alerts_project` ON `alerts` (`project`,`at`);--> statement-breakpoint
CREATE INDEX `alerts_due` ON `alerts` (`due_at`);--> statement-breakpoint
CREATE TABLE `answers` (
	`trace_id` text NOT NULL,
	`id` text NOT NULL,
	`at` integer NOT NULL,
	`project` text NOT NULL,
	`environment` text NOT NULL,
	`release` text NOT NULL,
	`route` text NOT NULL,
	`prompt_version` text NOT NULL,
	`model` text NOT NULL,
	`cause` text NOT NULL,
	`measured` text NOT NULL,
	`checker` text NOT NULL,
	`word_cause` text NOT NULL,
	`heard` integer NOT NULL,
	`outcome` text NOT NULL,
	`rating` text NOT NULL,
	`flagged` integer NOT NULL,
	`reviewed` integer NOT NULL,
	`revision` integer NOT NULL,
	`version` integer NOT NULL,
	`question` text,
	`session_id` text,
	`user_id` text,
	`gold` integer NOT NULL,
	`guest` integer NOT NULL,
	`basis` text,
	`reason` text,
	`comment` text,
	`fix` text,
	`blamed` text,
	`quoted` text,
	`uses` blob NOT NULL,
	`lookup` text,
	`diagnosis` blob,
	`turn` integer,
	PRIMARY KEY(`trace_id`, `id`)
);
--> statement-breakpoint
CREATE INDEX `answers_at` ON `answers` (`at`);--> statement-breakpoint
CREATE INDEX `answers_turn` ON `answers` (`turn`) WHERE "answers"."turn" is not null;--> statement-breakpoint
CREATE INDEX `answers_release_turn` ON `answers` (`project`,`release`,`turn`) WHERE "answers"."turn" is not null;--> statement-breakpoint
CREATE INDEX `answers_project` ON `answers` (`project`,`at`,`environment`,`release`,`route`,`prompt_version`,`model`,`cause`,`measured`,`checker`,`word_cause`,`heard`,`outcome`,`rating`,`flagged`,`reviewed`);--> statement-breakpoint
CREATE INDEX `answers_flagged` ON `answers` (`project`,`reviewed`,`at`,`flagged`) WHERE "answers"."flagged";--> statement-breakpoint
CREATE INDEX `answers_reviewed` ON `answers` (`project`,`at`,`reviewed`) WHERE "answers"."reviewed";--> statement-breakpoint
CREATE INDEX `answers_lot` ON `answers` (`project`,`environment`,`release`,`at`) WHERE ((("answers"."at" % 2147483647 * 1103515245 + 12345) % 2147483647) * (("answers"."at" % 2147483647 * 1103515245 + 12345) % 2147483647) % 2147483647) < 33554432;--> statement-breakpoint
CREATE INDEX `answers_fix` ON `answers` (`project`,`fix`,`at`) WHERE "answers"."fix" is not null;--> statement-breakpoint
CREATE INDEX `answers_fix_counts` ON `answers` (`project`,`fix`,`environment`,`release`,`at`,`reviewed`,`user_id`) WHERE "answers"."fix" is not null;--> statement-breakpoint
CREATE INDEX `answers_blamed` ON `answers` (`project`,substr("blamed", 1, 12),`at`,`blamed`) WHERE "answers"."blamed" is not null;--> statement-breakpoint
CREATE INDEX `answers_quoted` ON `answers` (`project`,`quoted`) WHERE "answers"."quoted" is not null;--> statement-breakpoint
CREATE INDEX `answers_down` ON `answers` (`project`,`at`,`reviewed`) WHERE "answers"."rating" = 'down';--> statement-breakpoint
CREATE INDEX `answers_gold` ON `answers` (`project`,`at`) WHERE "answers"."gold";--> statement-breakpoint
CREATE INDEX `answers_cause` ON `answers` (`project`,`cause`,`at`) WHERE "answers"."cause" <> 'none';--> statement-breakpoint
CREATE INDEX `answers_release` ON `answers` (`project`,`release`,`at`,`environment`);--> statement-breakpoint
CREATE TABLE `counts` (
	`rollup` text NOT NULL,
	`day` text NOT NULL,
	`project` text NOT NULL,
	`environment` text NOT NULL,
	`release` text NOT NULL,
	`route` text NOT NULL,
	`prompt_version` text NOT NULL,
	`model` text NOT NULL,
	`cause` text NOT NULL,
	`measured` text NOT NULL,
	`checker` text NOT NULL,
	`word_cause` text NOT NULL,
	`heard` integer NOT NULL,
	`outcome` text NOT NULL,
	`rating` text NOT NULL,
	`flagged` integer NOT NULL,
	`reviewed` integer NOT NULL,
	`expired` integer NOT NULL,
	`answers` integer NOT NULL,
	`first_at` integer NOT NULL,
	`last_at` integer NOT NULL,
	PRIMARY KEY(`rollup`, `day`, `project`, `release`, `environment`, `route`, `prompt_version`, `model`, `cause`, `measured`, `checker`, `word_cause`, `heard`, `outcome`, `rating`, `flagged`, `reviewed`, `expired`)
);
--> statement-breakpoint
CREATE TABLE `chunk_marks` (
	`project` text NOT NULL,
	`key` text NOT NULL,
	`mark` text NOT NULL,
	PRIMARY KEY(`project`, `key`)
);
--> statement-breakpoint
CREATE TABLE `chunks` (
	`project` text NOT NULL,
	`key` text NOT NULL,
	`uploaded` integer NOT NULL,
	`seq` integer NOT NULL,
	`retrieved` integer NOT NULL,
	`shown` integer NOT NULL,
	`used` integer NOT NULL,
	`first_at` integer NOT NULL,
	`id` text NOT NULL,
	`metadata` text NOT NULL,
	`text_key` text,
	`text` text,
	PRIMARY KEY(`project`, `key`)
);
--> statement-breakpoint
CREATE INDEX `chunks_seq` ON `chunks` (`project`,`uploaded`,`seq`);--> statement-breakpoint
CREATE TABLE `documents` (
	`project` text NOT NULL,
	`key` text NOT NULL,
	`name` text NOT NULL,
	`source` text,
	`hash` text,
	`retrieved` integer NOT NULL,
	`shown` integer NOT NULL,
	`used` integer NOT NULL,
	`first_at` integer NOT NULL,
	PRIMARY KEY(`project`, `key`)
);
--> statement-breakpoint
CREATE TABLE `eval_results` (
	`trace_id` text NOT NULL,
	`project` text NOT NULL,
	`run_id` text NOT NULL,
	`result` text NOT NULL,
	PRIMARY KEY(`trace_id`, `project`, `run_id`)
);
--> statement-breakpoint
CREATE INDEX `eval_results_run` ON `eval_results` (`project`,`run_id`);--> statement-breakpoint
CREATE TABLE `eval_runs` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`at` integer NOT NULL,
	`k` integer NOT NULL,
	`case_set` text NOT NULL,
	`summary` text NOT NULL,
	PRIMARY KEY(`project`, `id`)
);
--> statement-breakpoint
CREATE INDEX `eval_runs_order` ON `eval_runs` (`project`,`at`);--> statement-breakpoint
CREATE TABLE `golden_cases` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`position` integer NOT NULL,
	`version` integer NOT NULL,
	`words` text NOT NULL,
	`model_written` integer NOT NULL,
	`answer_id` text,
	`edited` integer NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`project`, `id`)
);
--> statement-breakpoint
CREATE INDEX `golden_cases_order` ON `golden_cases` (`project`,`position`);--> statement-breakpoint
CREATE TABLE `feedback` (
	`trace_id` text NOT NULL,
	`user_id` text NOT NULL,
	`project` text NOT NULL,
	`span_id` text,
	`score` text NOT NULL,
	`rating` text,
	`comment` text,
	`at` integer NOT NULL,
	PRIMARY KEY(`trace_id`, `user_id`, `project`, `score`)
);
--> statement-breakpoint
CREATE TABLE `unmatched` (
	`trace_id` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `fixed_groups` (
	`project` text NOT NULL,
	`id` text NOT NULL,
	`at` integer NOT NULL,
	`actor` text,
	`answer_at` integer NOT NULL,
	`release_at` integer NOT NULL,
	PRIMARY KEY(`project`, `id`)
);
--> statement-breakpoint
CREATE TABLE `lookup_queue` (
	`trace_id` text NOT NULL,
	`answer_id` text NOT NULL,
	`priority` integer NOT NULL,
	`due_at` integer NOT NULL,
	PRIMARY KEY(`trace_id`, `answer_id`)
);
--> statement-breakpoint
CREATE INDEX `lookup_queue_order` ON `lookup_queue` (`priority`,`due_at`);--> statement-breakpoint
CREATE TABLE `tickets` (
	`project` text NOT NULL,
	`subject` text NOT NULL,
	`target` text NOT NULL,
	`state` text NOT NULL,
	`url` text,
	`first_tried_at` integer NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`project`, `subject`, `target`)
);
--> statement-breakpoint
CREATE TABLE `judgements` (
	`trace_id` text NOT NULL,
	`answer_id` text NOT NULL,
	`project` text NOT NULL,
	`revision` integer NOT NULL,
	`state` text NOT NULL,
	`opinion` text,
	`why` text,
	`digest` text,
	`at` integer NOT NULL,
	PRIMARY KEY(`trace_id`, `answer_id`)
);
--> statement-breakpoint
CREATE INDEX `judgements_state` ON `judgements` (`project`,`state`,`at`);--> statement-breakpoint
CREATE INDEX `judgements_digest` ON `judgements` (`project`,`digest`);--> statement-breakpoint
CREATE TABLE `judges` (
	`project` text PRIMARY KEY NOT NULL,
	`day` text NOT NULL,
	`calls` integer NOT NULL,
	`succeeded_at` integer,
	`failures` integer NOT NULL,
	`error` text,
	`failed_with` text,
	`retry_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `reviews` (
	`trace_id` text NOT NULL,
	`answer_id` text NOT NULL,
	`project` text NOT NULL,
	`cause` text NOT NULL,
	`note` text,
	`corrections` text NOT NULL,
	`reviewer` text,
	`at` integer NOT NULL,
	`blind_cause` text,
	`earlier` text NOT NULL,
	PRIMARY KEY(`trace_id`, `answer_id`)
);
--> statement-breakpoint
CREATE INDEX `reviews_project` ON `reviews` (`project`,`at`);--> statement-breakpoint
CREATE INDEX `reviews_blind` ON `reviews` (`project`,`blind_cause`);--> statement-breakpoint
CREATE TABLE `project_settings` (
	`project` text NOT NULL,
	`name` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`project`, `name`)
);
--> statement-breakpoint
CREATE TABLE `settings` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `totals` (
	`name` text PRIMARY KEY NOT NULL,
	`value` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `accounts` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`account_id` text NOT NULL,
	`password` text,
	`scope` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer
);
--> statement-breakpoint
CREATE INDEX `accounts_user` ON `accounts` (`user_id`);--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ip_address` text,
	`user_agent` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_token` ON `sessions` (`token`);--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer NOT NULL,
	`image` text
);
--> statement-breakpoint
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `fragments` (
	`trace_id` text NOT NULL,
	`seq` integer NOT NULL,
	`project` text NOT NULL,
	`received_at` integer NOT NULL,
	`span_ids` blob NOT NULL,
	`text_keys` blob NOT NULL,
	`body` blob NOT NULL,
	PRIMARY KEY(`trace_id`, `seq`)
);
--> statement-breakpoint
CREATE INDEX `fragments_age` ON `fragments` (`received_at`);--> statement-breakpoint
CREATE TABLE `queue` (
	`trace_id` text PRIMARY KEY NOT NULL,
	`priority` integer NOT NULL,
	`due_at` integer NOT NULL,
	`revision` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `queue_order` ON `queue` (`priority`,`due_at`);--> statement-breakpoint
CREATE TABLE `set_aside` (
	`trace_id` text PRIMARY KEY NOT NULL,
	`reason` text NOT NULL,
	`strikes` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `texts` (
	`project` text NOT NULL,
	`key` text NOT NULL,
	`bytes` blob NOT NULL,
	`doomed_at` integer,
	PRIMARY KEY(`project`, `key`)
);
--> statement-breakpoint
CREATE INDEX `texts_doomed` ON `texts` (`doomed_at`) WHERE "texts"."doomed_at" is not null;--> statement-breakpoint
CREATE TABLE `span_traces` (
	`trace_id` text NOT NULL,
	`span_id` text NOT NULL,
	PRIMARY KEY(`trace_id`, `span_id`)
);
--> statement-breakpoint
CREATE INDEX `span_traces_span` ON `span_traces` (`span_id`);--> statement-breakpoint
CREATE TABLE `lone_calls` (
	`trace_id` text PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`start` integer NOT NULL,
	`end` integer NOT NULL,
	`copy` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `lone_calls_key` ON `lone_calls` (`key`,`start`);