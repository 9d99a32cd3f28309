ALTER TABLE "answers" ADD COLUMN "input_digest" text collate "C";--> statement-breakpoint
ALTER TABLE "answers" ADD COLUMN "source" text;