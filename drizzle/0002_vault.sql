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
CREATE TABLE `group_keys` (
	`group_name` text PRIMARY KEY NOT NULL,
	`wrapped` text NOT NULL,
	FOREIGN KEY (`group_name`) REFERENCES `groups`(`name`) ON UPDATE no action ON DELETE cascade
);
