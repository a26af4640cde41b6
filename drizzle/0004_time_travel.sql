CREATE TABLE `checkpoints` (
	`id` text PRIMARY KEY NOT NULL,
	`group_name` text NOT NULL,
	`name` text,
	`created_at` integer NOT NULL,
	`made_by` text NOT NULL,
	FOREIGN KEY (`group_name`) REFERENCES `groups`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `checkpoints_by_name` ON `checkpoints` (`group_name`,`name`);--> statement-breakpoint
CREATE INDEX `checkpoints_by_group` ON `checkpoints` (`group_name`,`id`);--> statement-breakpoint
CREATE TABLE `fork_bases` (
	`pin` integer PRIMARY KEY NOT NULL,
	`fork` text NOT NULL,
	`source` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `fork_bases_by_fork` ON `fork_bases` (`fork`,`pin`);--> statement-breakpoint
CREATE INDEX `fork_bases_by_source` ON `fork_bases` (`source`);--> statement-breakpoint
CREATE TABLE `remembered_answers` (
	`api_key` text NOT NULL,
	`idempotency_key` text NOT NULL,
	`fingerprint` text NOT NULL,
	`expires_at` integer NOT NULL,
	`answer` text NOT NULL,
	PRIMARY KEY(`api_key`, `idempotency_key`)
);
--> statement-breakpoint
CREATE INDEX `remembered_answers_expiring` ON `remembered_answers` (`expires_at`);--> statement-breakpoint
CREATE TABLE `undo_points` (
	`primitive` text PRIMARY KEY NOT NULL,
	`pin` integer NOT NULL,
	`action` text NOT NULL,
	`tools` text NOT NULL,
	`is_account_only` integer NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE `primitives` ADD `expires_at` integer;--> statement-breakpoint
CREATE INDEX `primitives_expiring` ON `primitives` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
ALTER TABLE `snapshots` ADD `checkpoint` text;--> statement-breakpoint
CREATE INDEX `snapshots_by_checkpoint` ON `snapshots` (`checkpoint`) WHERE checkpoint is not null;--> statement-breakpoint
ALTER TABLE `audit` ADD `changes_data` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `groups` ADD `checkpoint_every_ms` integer;--> statement-breakpoint
ALTER TABLE `groups` ADD `checkpoint_keep` integer;--> statement-breakpoint
ALTER TABLE `groups` ADD `next_checkpoint_at` integer;--> statement-breakpoint
CREATE INDEX `groups_due` ON `groups` (`next_checkpoint_at`) WHERE next_checkpoint_at is not null;