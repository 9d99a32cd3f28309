ALTER TABLE "feedback" DROP CONSTRAINT "feedback_trace_id_user_id_project_score_pk";--> statement-breakpoint
ALTER TABLE "feedback" ADD COLUMN "score_id" text collate "C" DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE "feedback" ALTER COLUMN "score_id" DROP DEFAULT;--> statement-breakpoint
UPDATE "feedback" SET "span_id" = '' WHERE "span_id" IS NULL;--> statement-breakpoint
ALTER TABLE "feedback" ALTER COLUMN "span_id" SET NOT NULL;--> statement-breakpoint
ALTER TABLE "feedback" ADD CONSTRAINT "feedback_trace_id_user_id_project_score_score_id_span_id_at_pk" PRIMARY KEY("trace_id","user_id","project","score","score_id","span_id","at");--> statement-breakpoint
ALTER TABLE "answers" ADD COLUMN "anchor_span_id" text collate "C";--> statement-breakpoint
ALTER TABLE "answers" ADD COLUMN "vote_scope" text;--> statement-breakpoint
ALTER TABLE "queue" ADD COLUMN "deadline_at" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "queue" ADD COLUMN "min_revision" bigint DEFAULT 0 NOT NULL;