CREATE TABLE "api_keys" (
	"hash" text collate "C" PRIMARY KEY NOT NULL,
	"id" text collate "C" NOT NULL,
	"name" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"scope" text collate "C" NOT NULL,
	"created_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "audit" (
	"at" bigint NOT NULL,
	"actor" text collate "C",
	"project" text collate "C" NOT NULL,
	"action" text collate "C" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "invitations" (
	"hash" text collate "C" PRIMARY KEY NOT NULL,
	"email" text collate "C",
	"expires_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "members" (
	"email" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"role" text collate "C" NOT NULL,
	CONSTRAINT "members_email_project_pk" PRIMARY KEY("email","project")
);
--> statement-breakpoint
CREATE TABLE "alerts" (
	"project" text collate "C" NOT NULL,
	"id" text collate "C" NOT NULL,
	"environment" text collate "C" NOT NULL,
	"kind" text collate "C" NOT NULL,
	"text" text collate "C" NOT NULL,
	"path" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"due_at" bigint,
	"attempts" bigint NOT NULL,
	"delivered_at" bigint,
	"error" text collate "C",
	CONSTRAINT "alerts_project_id_pk" PRIMARY KEY("project","id")
);
--> statement-breakpoint
CREATE TABLE "answers" (
	"trace_id" text collate "C" NOT NULL,
	"id" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"project" text collate "C" NOT NULL,
	"environment" text collate "C" NOT NULL,
	"release" text collate "C" NOT NULL,
	"route" text collate "C" NOT NULL,
	"prompt_version" text collate "C" NOT NULL,
	"model" text collate "C" NOT NULL,
	"cause" text collate "C" NOT NULL,
	"measured" text collate "C" NOT NULL,
	"checker" text collate "C" NOT NULL,
	"word_cause" text collate "C" NOT NULL,
	"heard" boolean NOT NULL,
	"outcome" text collate "C" NOT NULL,
	"rating" text collate "C" NOT NULL,
	"flagged" boolean NOT NULL,
	"reviewed" boolean NOT NULL,
	"revision" bigint NOT NULL,
	"version" bigint NOT NULL,
	"question" text collate "C",
	"session_id" text collate "C",
	"user_id" text collate "C",
	"gold" boolean NOT NULL,
	"guest" boolean NOT NULL,
	"basis" text collate "C",
	"reason" text collate "C",
	"comment" text collate "C",
	"fix" text collate "C",
	"blamed" text collate "C",
	"quoted" text collate "C",
	"uses" bytea NOT NULL,
	"lookup" text,
	"diagnosis" bytea,
	"turn" bigint,
	CONSTRAINT "answers_trace_id_id_pk" PRIMARY KEY("trace_id","id")
);
--> statement-breakpoint
CREATE TABLE "counts" (
	"rollup" text collate "C" NOT NULL,
	"day" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"environment" text collate "C" NOT NULL,
	"release" text collate "C" NOT NULL,
	"route" text collate "C" NOT NULL,
	"prompt_version" text collate "C" NOT NULL,
	"model" text collate "C" NOT NULL,
	"cause" text collate "C" NOT NULL,
	"measured" text collate "C" NOT NULL,
	"checker" text collate "C" NOT NULL,
	"word_cause" text collate "C" NOT NULL,
	"heard" boolean NOT NULL,
	"outcome" text collate "C" NOT NULL,
	"rating" text collate "C" NOT NULL,
	"flagged" boolean NOT NULL,
	"reviewed" boolean NOT NULL,
	"expired" boolean NOT NULL,
	"answers" bigint NOT NULL,
	"first_at" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	CONSTRAINT "counts_rollup_day_project_release_environment_route_prompt_version_model_cause_measured_checker_word_cause_heard_outcome_rating_flagged_reviewed_expired_pk" PRIMARY KEY("rollup","day","project","release","environment","route","prompt_version","model","cause","measured","checker","word_cause","heard","outcome","rating","flagged","reviewed","expired")
);
--> statement-breakpoint
CREATE TABLE "chunk_marks" (
	"project" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	"mark" text NOT NULL,
	CONSTRAINT "chunk_marks_project_key_pk" PRIMARY KEY("project","key")
);
--> statement-breakpoint
CREATE TABLE "chunks" (
	"project" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	"uploaded" boolean NOT NULL,
	"seq" bigint NOT NULL,
	"retrieved" bigint NOT NULL,
	"shown" bigint NOT NULL,
	"used" bigint NOT NULL,
	"first_at" bigint NOT NULL,
	"id" text collate "C" NOT NULL,
	"metadata" text NOT NULL,
	"text_key" text collate "C",
	"text" text collate "C",
	CONSTRAINT "chunks_project_key_pk" PRIMARY KEY("project","key")
);
--> statement-breakpoint
CREATE TABLE "documents" (
	"project" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	"name" text collate "C" NOT NULL,
	"source" text collate "C",
	"hash" text collate "C",
	"retrieved" bigint NOT NULL,
	"shown" bigint NOT NULL,
	"used" bigint NOT NULL,
	"first_at" bigint NOT NULL,
	CONSTRAINT "documents_project_key_pk" PRIMARY KEY("project","key")
);
--> statement-breakpoint
CREATE TABLE "eval_results" (
	"trace_id" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"run_id" text collate "C" NOT NULL,
	"result" text NOT NULL,
	CONSTRAINT "eval_results_trace_id_project_run_id_pk" PRIMARY KEY("trace_id","project","run_id")
);
--> statement-breakpoint
CREATE TABLE "eval_runs" (
	"project" text collate "C" NOT NULL,
	"id" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"k" bigint NOT NULL,
	"case_set" text collate "C" NOT NULL,
	"summary" text NOT NULL,
	CONSTRAINT "eval_runs_project_id_pk" PRIMARY KEY("project","id")
);
--> statement-breakpoint
CREATE TABLE "golden_cases" (
	"project" text collate "C" NOT NULL,
	"id" text collate "C" NOT NULL,
	"position" bigint NOT NULL,
	"version" bigint NOT NULL,
	"words" text collate "C" NOT NULL,
	"model_written" boolean NOT NULL,
	"answer_id" text collate "C",
	"edited" boolean NOT NULL,
	"value" text NOT NULL,
	CONSTRAINT "golden_cases_project_id_pk" PRIMARY KEY("project","id")
);
--> statement-breakpoint
CREATE TABLE "feedback" (
	"trace_id" text collate "C" NOT NULL,
	"user_id" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"span_id" text collate "C",
	"score" text collate "C" NOT NULL,
	"rating" text collate "C",
	"comment" text collate "C",
	"at" bigint NOT NULL,
	CONSTRAINT "feedback_trace_id_user_id_project_score_pk" PRIMARY KEY("trace_id","user_id","project","score")
);
--> statement-breakpoint
CREATE TABLE "unmatched" (
	"trace_id" text collate "C" PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "fixed_groups" (
	"project" text collate "C" NOT NULL,
	"id" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"actor" text collate "C",
	"answer_at" bigint NOT NULL,
	"release_at" bigint NOT NULL,
	CONSTRAINT "fixed_groups_project_id_pk" PRIMARY KEY("project","id")
);
--> statement-breakpoint
CREATE TABLE "lookup_queue" (
	"trace_id" text collate "C" NOT NULL,
	"answer_id" text collate "C" NOT NULL,
	"priority" bigint NOT NULL,
	"due_at" bigint NOT NULL,
	CONSTRAINT "lookup_queue_trace_id_answer_id_pk" PRIMARY KEY("trace_id","answer_id")
);
--> statement-breakpoint
CREATE TABLE "tickets" (
	"project" text collate "C" NOT NULL,
	"subject" text collate "C" NOT NULL,
	"target" text collate "C" NOT NULL,
	"state" text collate "C" NOT NULL,
	"url" text collate "C",
	"first_tried_at" bigint NOT NULL,
	"at" bigint NOT NULL,
	CONSTRAINT "tickets_project_subject_target_pk" PRIMARY KEY("project","subject","target")
);
--> statement-breakpoint
CREATE TABLE "judgements" (
	"trace_id" text collate "C" NOT NULL,
	"answer_id" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"revision" bigint NOT NULL,
	"state" text collate "C" NOT NULL,
	"opinion" text,
	"why" text collate "C",
	"digest" text collate "C",
	"at" bigint NOT NULL,
	CONSTRAINT "judgements_trace_id_answer_id_pk" PRIMARY KEY("trace_id","answer_id")
);
--> statement-breakpoint
CREATE TABLE "judges" (
	"project" text collate "C" PRIMARY KEY NOT NULL,
	"day" text collate "C" NOT NULL,
	"calls" bigint NOT NULL,
	"succeeded_at" bigint,
	"failures" bigint NOT NULL,
	"error" text collate "C",
	"failed_with" text collate "C",
	"retry_at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "reviews" (
	"trace_id" text collate "C" NOT NULL,
	"answer_id" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"cause" text collate "C" NOT NULL,
	"note" text collate "C",
	"corrections" text NOT NULL,
	"reviewer" text collate "C",
	"at" bigint NOT NULL,
	"blind_cause" text collate "C",
	"earlier" text NOT NULL,
	CONSTRAINT "reviews_trace_id_answer_id_pk" PRIMARY KEY("trace_id","answer_id")
);
--> statement-breakpoint
CREATE TABLE "project_settings" (
	"project" text collate "C" NOT NULL,
	"name" text collate "C" NOT NULL,
	"value" text NOT NULL,
	CONSTRAINT "project_settings_project_name_pk" PRIMARY KEY("project","name")
);
--> statement-breakpoint
CREATE TABLE "settings" (
	"name" text collate "C" PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "totals" (
	"name" text collate "C" PRIMARY KEY NOT NULL,
	"value" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "accounts" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	"user_id" text collate "C" NOT NULL,
	"provider_id" text collate "C" NOT NULL,
	"account_id" text collate "C" NOT NULL,
	"password" text collate "C",
	"scope" text collate "C",
	"access_token" text collate "C",
	"refresh_token" text collate "C",
	"id_token" text collate "C",
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	"user_id" text collate "C" NOT NULL,
	"token" text collate "C" NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text collate "C",
	"user_agent" text collate "C"
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	"name" text collate "C" NOT NULL,
	"email" text collate "C" NOT NULL,
	"email_verified" boolean NOT NULL,
	"image" text collate "C"
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"updated_at" timestamp with time zone NOT NULL,
	"identifier" text collate "C" NOT NULL,
	"value" text collate "C" NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "fragments" (
	"trace_id" text collate "C" NOT NULL,
	"seq" bigint NOT NULL,
	"project" text collate "C" NOT NULL,
	"received_at" bigint NOT NULL,
	"span_ids" bytea NOT NULL,
	"text_keys" bytea NOT NULL,
	"body" bytea NOT NULL,
	CONSTRAINT "fragments_trace_id_seq_pk" PRIMARY KEY("trace_id","seq")
);
--> statement-breakpoint
CREATE TABLE "queue" (
	"trace_id" text collate "C" PRIMARY KEY NOT NULL,
	"priority" bigint NOT NULL,
	"due_at" bigint NOT NULL,
	"revision" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "set_aside" (
	"trace_id" text collate "C" PRIMARY KEY NOT NULL,
	"reason" text collate "C" NOT NULL,
	"strikes" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "texts" (
	"project" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	"bytes" bytea NOT NULL,
	"doomed_at" bigint,
	CONSTRAINT "texts_project_key_pk" PRIMARY KEY("project","key")
);
--> statement-breakpoint
CREATE TABLE "span_traces" (
	"trace_id" text collate "C" NOT NULL,
	"span_id" text collate "C" NOT NULL,
	CONSTRAINT "span_traces_trace_id_span_id_pk" PRIMARY KEY("trace_id","span_id")
);
--> statement-breakpoint
CREATE TABLE "lone_calls" (
	"trace_id" text collate "C" PRIMARY KEY NOT NULL,
	"key" text collate "C" NOT NULL,
	"start" bigint NOT NULL,
	"end" bigint NOT NULL,
	"copy" boolean NOT NULL
);
--> statement-breakpoint
CREATE INDEX "audit_at" ON "audit" USING btree ("at");--> statement-breakpoint
CREATE INDEX "alerts_project" ON "alerts" USING btree ("project","at");--> statement-breakpoint
CREATE INDEX "alerts_due" ON "alerts" USING btree ("due_at");--> statement-breakpoint
CREATE INDEX "answers_at" ON "answers" USING btree ("at");--> statement-breakpoint
CREATE INDEX "answers_turn" ON "answers" USING btree ("turn") WHERE "answers"."turn" is not null;--> statement-breakpoint
CREATE INDEX "answers_release_turn" ON "answers" USING btree ("project","release","turn") WHERE "answers"."turn" is not null;--> statement-breakpoint
CREATE INDEX "answers_project" ON "answers" USING btree ("project","at","environment","release","route","prompt_version","model","cause","measured","checker","word_cause","heard","outcome","rating","flagged","reviewed");--> statement-breakpoint
CREATE INDEX "answers_flagged" ON "answers" USING btree ("project","reviewed","at","flagged") WHERE "answers"."flagged";--> statement-breakpoint
CREATE INDEX "answers_reviewed" ON "answers" USING btree ("project","at","reviewed") WHERE "answers"."reviewed";--> statement-breakpoint
CREATE INDEX "answers_lot" ON "answers" USING btree ("project","environment","release","at") WHERE ((("answers"."at" % 2147483647 * 1103515245 + 12345) % 2147483647) * (("answers"."at" % 2147483647 * 1103515245 + 12345) % 2147483647) % 2147483647) < 33554432;--> statement-breakpoint
CREATE INDEX "answers_fix" ON "answers" USING btree ("project","fix","at") WHERE "answers"."fix" is not null;--> statement-breakpoint
CREATE INDEX "answers_fix_counts" ON "answers" USING btree ("project","fix","environment","release","at","reviewed","user_id") WHERE "answers"."fix" is not null;--> statement-breakpoint
CREATE INDEX "answers_blamed" ON "answers" USING btree ("project",substr("blamed", 1, 12),"at","blamed") WHERE "answers"."blamed" is not null;--> statement-breakpoint
CREATE INDEX "answers_quoted" ON "answers" USING btree ("project","quoted") WHERE "answers"."quoted" is not null;--> statement-breakpoint
CREATE INDEX "answers_down" ON "answers" USING btree ("project","at","reviewed") WHERE "answers"."rating" = 'down';--> statement-breakpoint
CREATE INDEX "answers_gold" ON "answers" USING btree ("project","at") WHERE "answers"."gold";--> statement-breakpoint
CREATE INDEX "answers_cause" ON "answers" USING btree ("project","cause","at") WHERE "answers"."cause" <> 'none';--> statement-breakpoint
CREATE INDEX "answers_release" ON "answers" USING btree ("project","release","at","environment");--> statement-breakpoint
CREATE INDEX "chunks_seq" ON "chunks" USING btree ("project","uploaded","seq");--> statement-breakpoint
CREATE INDEX "eval_results_run" ON "eval_results" USING btree ("project","run_id");--> statement-breakpoint
CREATE INDEX "eval_runs_order" ON "eval_runs" USING btree ("project","at");--> statement-breakpoint
CREATE INDEX "golden_cases_order" ON "golden_cases" USING btree ("project","position");--> statement-breakpoint
CREATE INDEX "lookup_queue_order" ON "lookup_queue" USING btree ("priority","due_at");--> statement-breakpoint
CREATE INDEX "judgements_state" ON "judgements" USING btree ("project","state","at");--> statement-breakpoint
CREATE INDEX "judgements_digest" ON "judgements" USING btree ("project","digest");--> statement-breakpoint
CREATE INDEX "reviews_project" ON "reviews" USING btree ("project","at");--> statement-breakpoint
CREATE INDEX "reviews_blind" ON "reviews" USING btree ("project","blind_cause");--> statement-breakpoint
CREATE INDEX "accounts_user" ON "accounts" USING btree ("user_id");--> statement-breakpoint
CREATE UNIQUE INDEX "sessions_token" ON "sessions" USING btree ("token");--> statement-breakpoint
CREATE INDEX "fragments_age" ON "fragments" USING btree ("received_at");--> statement-breakpoint
CREATE INDEX "queue_order" ON "queue" USING btree ("priority","due_at");--> statement-breakpoint
CREATE INDEX "texts_doomed" ON "texts" USING btree ("doomed_at") WHERE "texts"."doomed_at" is not null;--> statement-breakpoint
CREATE INDEX "span_traces_span" ON "span_traces" USING btree ("span_id");--> statement-breakpoint
CREATE INDEX "lone_calls_key" ON "lone_calls" USING btree ("key","start");