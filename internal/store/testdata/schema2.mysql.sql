/*M!999999\- enable the sandbox mode */ 

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `notes` (
  `n` int(11) DEFAULT NULL,
  `note` varchar(40) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `notes` VALUES
(1,'kept');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_account_changes` (
  `id` bigint(20) NOT NULL,
  `character_id` bigint(20) NOT NULL,
  `kind` varchar(32) NOT NULL,
  `text` varchar(1024) NOT NULL DEFAULT '',
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_account_changes` VALUES
(1,2,'banned','cheating',1798175441464);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_accounts` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name_key` varbinary(255) NOT NULL,
  `password_hash` varchar(255) NOT NULL DEFAULT '',
  `external_id` varbinary(255) DEFAULT NULL,
  `role` varchar(64) NOT NULL DEFAULT 'player',
  `banned` tinyint(4) NOT NULL DEFAULT 0,
  `ban_reason` varchar(1024) NOT NULL DEFAULT '',
  `token_epoch` bigint(20) NOT NULL DEFAULT 0,
  `last_change` bigint(20) NOT NULL DEFAULT 0,
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `name_key` (`name_key`),
  UNIQUE KEY `external_id` (`external_id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_accounts` VALUES
(1,0xC3A16E61,'a hash',NULL,'admin',0,'',0,0,1798175441435),
(2,0x626F62,'',0x737465616D3A37,'player',1,'cheating',1,1,1798175441449);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_character_values` (
  `character_id` bigint(20) NOT NULL,
  `name` varbinary(128) NOT NULL,
  `value` mediumblob NOT NULL,
  PRIMARY KEY (`character_id`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_character_values` VALUES
(1,0x476F6C64,0x31),
(1,0x626167,0x7B226974656D73223A5B22F09F97A1222C2269742773225D7D),
(1,0x676F6C64,0x39303037313939323534373430393932);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_characters` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `account_id` bigint(20) NOT NULL,
  `name` varchar(255) NOT NULL,
  `epoch` bigint(20) NOT NULL DEFAULT 0,
  `zone` varbinary(64) NOT NULL DEFAULT '',
  `x` double NOT NULL DEFAULT 0,
  `y` double NOT NULL DEFAULT 0,
  `z` double NOT NULL DEFAULT 0,
  `facing` double NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `account_id` (`account_id`),
  CONSTRAINT `ss_characters_ibfk_1` FOREIGN KEY (`account_id`) REFERENCES `ss_accounts` (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_characters` VALUES
(1,1,'Ána',1,0x746F776E,12.5,8.1,0,1.5),
(2,2,'Bob',1,0x637279707423312E32,1,2,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_claims` (
  `object` varbinary(128) NOT NULL,
  `epoch` bigint(20) NOT NULL,
  PRIMARY KEY (`object`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_claims` VALUES
(0x6775696C643AF09F9089,1099511627777);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_counters` (
  `name` varbinary(32) NOT NULL,
  `value` bigint(20) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_counters` VALUES
(0x6163636F756E745F6368616E676573,1),
(0x706F7374,2),
(0x7374617274,1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_edits` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `created_at` bigint(20) NOT NULL,
  `character_id` bigint(20) NOT NULL,
  `object` varbinary(128) NOT NULL,
  `name` varbinary(128) NOT NULL,
  `was` mediumblob NOT NULL,
  `value` mediumblob NOT NULL,
  `reason` varbinary(255) NOT NULL,
  `caller` varbinary(255) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `ss_edits_owner` (`character_id`,`object`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_edits` VALUES
(1,1000000000000,0,0x6775696C643AF09F9089,0x676F6C64,0x34,0x35,0x69742773206F776564,0x3132372E302E302E313A31);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_instances` (
  `zone` varbinary(64) NOT NULL,
  `serial` bigint(20) NOT NULL,
  `map` varbinary(64) NOT NULL,
  `instance_key` varbinary(128) NOT NULL,
  `stage` int(11) NOT NULL DEFAULT 0,
  PRIMARY KEY (`zone`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_instances` VALUES
(0x637279707423312E32,1099511627778,0x6372797074,0x70617274793AF09F9089,1),
(0x686F75736523312E33,1099511627779,0x686F757365,0x7569643A32,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_jobs` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varbinary(128) NOT NULL,
  `args` mediumblob NOT NULL,
  `cron` varbinary(400) NOT NULL DEFAULT '',
  `due` bigint(20) NOT NULL,
  `failures` int(11) NOT NULL DEFAULT 0,
  `error` varbinary(1024) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  KEY `ss_jobs_due` (`due`,`id`,`name`),
  KEY `ss_jobs_cron` (`cron`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_jobs` VALUES
(1,0x657870697265,0x7B226C6F74223A22F09F97A1227D,'',2,3,0x626F6F6D),
(2,0x7265736574,'',0x302034202A202A202A204575726F70652F4265726C696E,1893553200000,0,'');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_kept_values` (
  `instance` varbinary(200) NOT NULL,
  `name` varbinary(128) NOT NULL,
  `value` mediumblob NOT NULL,
  PRIMARY KEY (`instance`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_kept_values` VALUES
(0x686F7573652F7569643A32,0x6368616972,0x226F616B22);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_lease` (
  `id` int(11) NOT NULL,
  `holder` varbinary(32) NOT NULL DEFAULT '',
  `host` varbinary(255) NOT NULL DEFAULT '',
  `pid` bigint(20) NOT NULL DEFAULT 0,
  `length_ms` bigint(20) NOT NULL DEFAULT 0,
  `renewals` bigint(20) NOT NULL DEFAULT 0,
  `server_boot` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_lease` VALUES
(1,'',0x67616D6531,4242,400,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_posts` (
  `id` bigint(20) NOT NULL,
  `recipient` bigint(20) NOT NULL,
  `topic` varbinary(128) NOT NULL,
  `data` mediumblob NOT NULL,
  `relays` int(11) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `ss_posts_recipient` (`recipient`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_posts` VALUES
(1,1,0x67696674,0x7B22676F6C64223A357D,2);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_receipts` (
  `job` varbinary(128) NOT NULL,
  `request_key` varbinary(255) NOT NULL,
  `digest` varbinary(64) NOT NULL,
  `answer` mediumblob NOT NULL,
  `created_at` bigint(20) NOT NULL,
  PRIMARY KEY (`job`,`request_key`),
  KEY `ss_receipts_age` (`created_at`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_receipts` VALUES
(0x6772616E74,0x6F726465722D31,0x6120646967657374,0x7B226F6B223A747275652C227265706C79223A22F09F97A1227D,1000000000000);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_returns` (
  `character_id` bigint(20) NOT NULL,
  `zone` varbinary(64) NOT NULL,
  `x` double NOT NULL,
  `y` double NOT NULL,
  `z` double NOT NULL,
  `facing` double NOT NULL,
  PRIMARY KEY (`character_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_returns` VALUES
(2,0x6669656C64,0.1,8.5,1,90);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_schema` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `version_id` bigint(20) NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT current_timestamp(),
  PRIMARY KEY (`id`),
  UNIQUE KEY `version_id` (`version_id`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_schema` VALUES
(1,0,1,'2026-12-25 05:10:41'),
(2,1,1,'2026-12-25 05:10:41'),
(4,2,1,'2026-12-31 00:55:23');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_shared_values` (
  `object` varbinary(128) NOT NULL,
  `name` varbinary(128) NOT NULL,
  `value` mediumblob NOT NULL,
  PRIMARY KEY (`object`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_shared_values` VALUES
(0x6775696C643AF09F9089,0x476F6C64,0x226974277322),
(0x6775696C643AF09F9089,0x676F6C64,0x35);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_tokens` (
  `hash` varbinary(32) NOT NULL,
  `account_id` bigint(20) NOT NULL,
  `token_epoch` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  PRIMARY KEY (`hash`),
  KEY `ss_tokens_account` (`account_id`),
  KEY `ss_tokens_expiry` (`expires_at`),
  CONSTRAINT `ss_tokens_ibfk_1` FOREIGN KEY (`account_id`) REFERENCES `ss_accounts` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_tokens` VALUES
(0x01FF000000000000000000000000000000000000000000000000000000000000,1,0,1798179041468);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_world_migrations` (
  `name` varbinary(255) NOT NULL,
  `checksum` varbinary(64) NOT NULL,
  `statements` int(11) NOT NULL,
  `in_doubt` tinyint(4) NOT NULL,
  `finished` tinyint(4) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_world_migrations` VALUES
(0x3030315F6E6F746573,0x62353564613831333230333934653339383435383937306331643138336230336430666566333236333737643032666135343837653662383230383431303436,2,0,1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_zone_values` (
  `zone` varbinary(64) NOT NULL,
  `name` varbinary(128) NOT NULL,
  `value` mediumblob NOT NULL,
  PRIMARY KEY (`zone`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_zone_values` VALUES
(0x637279707423312E32,0x736C61696E,0x74727565),
(0x746F776E,0x77656174686572,0x227261696E22);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `ss_zones` (
  `name` varbinary(64) NOT NULL,
  `epoch` bigint(20) NOT NULL,
  `commit_number` bigint(20) NOT NULL DEFAULT 0,
  `commit_epoch` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `ss_zones` VALUES
(0x637279707423312E32,1,1,1),
(0x6669656C64,1,2,1),
(0x686F75736523312E33,1,1,1),
(0x746F776E,1,2,1);
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

