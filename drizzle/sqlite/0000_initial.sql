CREATE TABLE `blob_place` (
	`id` text PRIMARY KEY NOT NULL,
	`is_marked` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `lines` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`parent` integer,
	`parent_epoch` integer,
	`epoch` integer NOT NULL,
	`held_epoch` integer NOT NULL,
	`is_head` integer DEFAULT 1 NOT NULL,
	`is_staged` integer DEFAULT 0 NOT NULL,
	`is_receiving_fold` integer DEFAULT 0 NOT NULL,
	`row_count` integer DEFAULT 0 NOT NULL,
	`chores` integer DEFAULT 0 NOT NULL,
	`chore_from` integer,
	`chore_to` integer
);
--> statement-breakpoint
CREATE INDEX `lines_children` ON `lines` (`parent`,`parent_epoch`);--> statement-breakpoint
CREATE INDEX `lines_with_chores` ON `lines` (`id`) WHERE chores > 0;--> statement-breakpoint
CREATE INDEX `lines_staged` ON `lines` (`id`) WHERE is_staged = 1;--> statement-breakpoint
CREATE TABLE `loose_blobs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`hash` text NOT NULL,
	`keep_until` integer DEFAULT 0 NOT NULL,
	`is_going` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `loose_blobs_by_hash` ON `loose_blobs` (`hash`);--> statement-breakpoint
CREATE INDEX `loose_blobs_due` ON `loose_blobs` (`keep_until`,`id`);--> statement-breakpoint
CREATE TABLE `pins` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`line` integer NOT NULL,
	`epoch` integer NOT NULL,
	`expires_at` integer
);
--> statement-breakpoint
CREATE INDEX `pins_by_view` ON `pins` (`line`,`epoch`);--> statement-breakpoint
CREATE INDEX `pins_expiring` ON `pins` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
CREATE TABLE `records` (
	`line` integer NOT NULL,
	`key` text NOT NULL,
	`epoch` integer NOT NULL,
	`meta` text,
	`text` text,
	`bytes` blob,
	`blob_hash` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `records_by_key` ON `records` (`line`,`key`,`epoch`);--> statement-breakpoint
CREATE INDEX `records_by_epoch` ON `records` (`line`,`epoch`,`key`) WHERE epoch > 0;--> statement-breakpoint
CREATE INDEX `records_by_blob` ON `records` (`blob_hash`) WHERE blob_hash is not null;--> statement-breakpoint
CREATE TABLE `branches` (
	`primitive` text NOT NULL,
	`name` text NOT NULL,
	`source` text NOT NULL,
	`created_at` integer NOT NULL,
	`line` integer NOT NULL,
	`size_bytes` integer NOT NULL,
	PRIMARY KEY(`primitive`, `name`),
	FOREIGN KEY (`primitive`) REFERENCES `primitives`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE TABLE `primitives` (
	`id` text PRIMARY KEY NOT NULL,
	`group_name` text NOT NULL,
	`type` text NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL,
	`paused` integer NOT NULL,
	`line` integer NOT NULL,
	`version` integer NOT NULL,
	`size_bytes` integer NOT NULL,
	`due_at` integer,
	`source_id` text,
	`forked_from` text,
	`expires_at` integer,
	FOREIGN KEY (`group_name`) REFERENCES `groups`(`name`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `primitives_by_name` ON `primitives` (`name`,`group_name`,`type`);--> statement-breakpoint
CREATE INDEX `primitives_by_group` ON `primitives` (`group_name`,`id`);--> statement-breakpoint
CREATE INDEX `primitives_by_source` ON `primitives` (`source_id`,`id`) WHERE source_id is not null;--> statement-breakpoint
CREATE INDEX `primitives_expiring` ON `primitives` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
CREATE INDEX `primitives_due` ON `primitives` (`due_at`) WHERE due_at is not null;--> statement-breakpoint
CREATE INDEX `primitives_by_type` ON `primitives` (`type`,`id`);--> statement-breakpoint
CREATE INDEX `primitives_by_group_and_type` ON `primitives` (`group_name`,`type`,`id`);--> statement-breakpoint
CREATE INDEX `primitives_by_name_and_id` ON `primitives` (`name`,`id`);--> statement-breakpoint
CREATE TABLE `snapshots` (
	`id` text PRIMARY KEY NOT NULL,
	`primitive` text NOT NULL,
	`name` text,
	`created_at` integer NOT NULL,
	`pin` integer NOT NULL,
	`checkpoint` text,
	FOREIGN KEY (`primitive`) REFERENCES `primitives`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE UNIQUE INDEX `snapshots_by_name` ON `snapshots` (`primitive`,`name`);--> statement-breakpoint
CREATE INDEX `snapshots_by_primitive` ON `snapshots` (`primitive`,`pin`);--> statement-breakpoint
CREATE INDEX `snapshots_by_checkpoint` ON `snapshots` (`checkpoint`) WHERE checkpoint is not null;--> statement-breakpoint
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
CREATE TABLE `data_keys` (
	`primitive` text PRIMARY KEY NOT NULL,
	`wrapped` text NOT NULL,
	FOREIGN KEY (`primitive`) REFERENCES `primitives`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `grants` (
	`id` text PRIMARY KEY NOT NULL,
	`primitive` text NOT NULL,
	`api_key` text NOT NULL,
	`secret` text NOT NULL,
	`expires_at` integer,
	`created_at` integer NOT NULL,
	`copied_from` text,
	FOREIGN KEY (`primitive`) REFERENCES `primitives`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`api_key`) REFERENCES `api_keys`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `grants_by_primitive` ON `grants` (`primitive`,`id`);--> statement-breakpoint
CREATE INDEX `grants_by_key` ON `grants` (`api_key`,`primitive`);--> statement-breakpoint
CREATE INDEX `grants_by_original` ON `grants` (`copied_from`);--> statement-breakpoint
CREATE INDEX `grants_expiring` ON `grants` (`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
CREATE TABLE `group_keys` (
	`group_name` text PRIMARY KEY NOT NULL,
	`wrapped` text NOT NULL,
	FOREIGN KEY (`group_name`) REFERENCES `groups`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `api_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`hash` text NOT NULL,
	`prefix` text NOT NULL,
	`group_name` text,
	`tools` text,
	`disabled` integer NOT NULL,
	`from_environment` integer NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer,
	`last_used_at` integer,
	FOREIGN KEY (`group_name`) REFERENCES `groups`(`name`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_keys_hash_unique` ON `api_keys` (`hash`);--> statement-breakpoint
CREATE INDEX `api_keys_by_group` ON `api_keys` (`group_name`,`id`);--> statement-breakpoint
CREATE TABLE `audit` (
	`id` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`actor_id` text NOT NULL,
	`actor_name` text NOT NULL,
	`group_name` text,
	`primitive` text,
	`primitive_name` text,
	`action` text NOT NULL,
	`targets` text NOT NULL,
	`covers` text,
	`status` integer NOT NULL,
	`changes_data` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE INDEX `audit_by_primitive` ON `audit` (`primitive`,`id`);--> statement-breakpoint
CREATE TABLE `groups` (
	`name` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`primitives` integer NOT NULL,
	`size_bytes` integer NOT NULL,
	`max_bytes` integer,
	`checkpoint_every_ms` integer,
	`checkpoint_keep` integer,
	`next_checkpoint_at` integer
);
--> statement-breakpoint
CREATE INDEX `groups_due` ON `groups` (`next_checkpoint_at`) WHERE next_checkpoint_at is not null;--> statement-breakpoint
CREATE TABLE `sessions` (
	`hash` text PRIMARY KEY NOT NULL,
	`api_key` text NOT NULL,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`api_key`) REFERENCES `api_keys`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `sessions_by_key` ON `sessions` (`api_key`);--> statement-breakpoint
CREATE TABLE `usage` (
	`hour` integer NOT NULL,
	`primitive` text NOT NULL,
	`group_name` text NOT NULL,
	`operations` integer NOT NULL,
	`errors` integer NOT NULL,
	PRIMARY KEY(`hour`, `primitive`)
);
--> statement-breakpoint
CREATE INDEX `usage_by_primitive` ON `usage` (`primitive`,`hour`);--> statement-breakpoint
CREATE INDEX `usage_by_group` ON `usage` (`group_name`,`hour`);--> statement-breakpoint
CREATE TABLE `workspace` (
	`id` integer PRIMARY KEY NOT NULL,
	`plan` text NOT NULL,
	`storage_cap_bytes` integer,
	`audit_retention_ms` integer NOT NULL,
	`master_key_check` text NOT NULL
);
