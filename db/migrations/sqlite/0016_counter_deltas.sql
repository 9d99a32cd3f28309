CREATE TABLE `counter_deltas` (
	`started_at` integer PRIMARY KEY NOT NULL,
	`changes` blob NOT NULL
);
