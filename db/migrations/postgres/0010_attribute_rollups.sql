CREATE TABLE "attribute_rollups" (
	"project" text collate "C" NOT NULL,
	"token" text collate "C" NOT NULL,
	"backfill" text,
	CONSTRAINT "attribute_rollups_project_token_pk" PRIMARY KEY("project","token")
);
--> statement-breakpoint
ALTER TABLE "answers" ADD COLUMN "rollup_tokens" text;--> statement-breakpoint
CREATE INDEX "answers_atypical_duration" ON "answers" USING btree ("project","duration_us","at","cause","outcome") WHERE ("answers"."cause" <> 'none' or "answers"."outcome" <> 'checked');--> statement-breakpoint
CREATE INDEX "answers_atypical_cost" ON "answers" USING btree ("project","cost","at","cause","outcome") WHERE ("answers"."cause" <> 'none' or "answers"."outcome" <> 'checked');