CREATE TABLE "counter_deltas" (
	"started_at" bigint PRIMARY KEY NOT NULL,
	"changes" bytea NOT NULL
);
