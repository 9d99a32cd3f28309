CREATE TABLE "attribute_chunk_usage" (
	"project" text collate "C" NOT NULL,
	"token" text collate "C" NOT NULL,
	"key" text collate "C" NOT NULL,
	"retrieved" bigint NOT NULL,
	"shown" bigint NOT NULL,
	"used" bigint NOT NULL,
	"blamed" bigint NOT NULL,
	CONSTRAINT "attribute_chunk_usage_project_token_key_pk" PRIMARY KEY("project","token","key")
);
--> statement-breakpoint
DROP INDEX "label_counts_answers";--> statement-breakpoint
DROP INDEX "label_counts_first_at";--> statement-breakpoint
CREATE INDEX "answers_fix_user" ON "answers" USING btree ("project","user_id","fix","environment","release","at","reviewed") WHERE "answers"."fix" is not null and "answers"."user_id" is not null;--> statement-breakpoint
CREATE INDEX "label_counts_answers" ON "label_counts" USING btree ("project","environment","label","answers","first_at","value");--> statement-breakpoint
CREATE INDEX "label_counts_first_at" ON "label_counts" USING btree ("project","environment","label","first_at","value");--> statement-breakpoint
-- The existing attribute rollups lack the new table. The rollup job finds their attributes again and rebuilds them.
UPDATE answers SET rollup_tokens = NULL WHERE rollup_tokens IS NOT NULL;--> statement-breakpoint
DELETE FROM counts WHERE rollup LIKE '0qzm%';--> statement-breakpoint
DELETE FROM usage_counts WHERE rollup LIKE '0qzm%';--> statement-breakpoint
DELETE FROM attribute_rollups;
