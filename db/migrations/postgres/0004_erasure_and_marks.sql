CREATE TABLE "case_sources" (
	"answer_id" text collate "C" NOT NULL,
	"project" text collate "C" NOT NULL,
	"case_id" text collate "C" NOT NULL,
	"user_id" text collate "C",
	CONSTRAINT "case_sources_answer_id_project_case_id_pk" PRIMARY KEY("answer_id","project","case_id")
);
--> statement-breakpoint
CREATE TABLE "erasure_steps" (
	"erasure_id" text collate "C" NOT NULL,
	"position" bigint NOT NULL,
	"step" text NOT NULL,
	CONSTRAINT "erasure_steps_erasure_id_position_pk" PRIMARY KEY("erasure_id","position")
);
--> statement-breakpoint
CREATE TABLE "erasures" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"project" text collate "C" NOT NULL,
	"actor" text collate "C",
	"counts" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "expired_answers" (
	"answer_hash" bigint PRIMARY KEY NOT NULL,
	"day" bigint NOT NULL,
	"dimensions_hash" bigint NOT NULL
);
--> statement-breakpoint
ALTER TABLE "chunk_marks" ADD COLUMN "fingerprint" text;--> statement-breakpoint
ALTER TABLE "eval_results" ADD COLUMN "user_id" text collate "C";--> statement-breakpoint
INSERT INTO case_sources (answer_id, project, case_id) SELECT answer_id, project, id FROM golden_cases WHERE answer_id IS NOT NULL;
