-- Why a gateway cannot write its spool, for the Health page.
alter table gateways add column disk_fault text;
