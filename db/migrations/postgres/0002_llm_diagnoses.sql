ALTER TABLE "judgements" ADD COLUMN "version" text collate "C";--> statement-breakpoint
ALTER TABLE "judgements" ADD COLUMN "prediction" bytea;--> statement-breakpoint
ALTER TABLE "judgements" ADD COLUMN "diagnosis" bytea;--> statement-breakpoint
ALTER TABLE "judgements" ADD COLUMN "cause" text collate "C";--> statement-breakpoint
ALTER TABLE "judgements" ADD COLUMN "is_sampled" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "judgements" ADD COLUMN "failure_count" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "judges" ADD COLUMN "verified_with" text collate "C";