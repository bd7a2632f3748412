CREATE TABLE branches (
  id serial PRIMARY KEY,
  name text NOT NULL,
  region text NOT NULL,
  gateway_key_hash text NOT NULL UNIQUE,
  alert_phone text NOT NULL
);

CREATE TABLE users (
  id serial PRIMARY KEY,
  subject text NOT NULL UNIQUE,
  name text NOT NULL,
  role text NOT NULL CHECK (role IN ('assistant', 'pharmacist', 'manager', 'head_office')),
  branch_id int REFERENCES branches -- null for head office
);

CREATE TABLE fridges (
  id serial PRIMARY KEY,
  branch_id int NOT NULL REFERENCES branches,
  probe text NOT NULL UNIQUE,
  label text NOT NULL,
  min_c numeric(3, 1) NOT NULL DEFAULT 2,
  max_c numeric(3, 1) NOT NULL DEFAULT 8,
  last_seen_at timestamptz,
  retired boolean NOT NULL DEFAULT false
);

CREATE TABLE readings (
  fridge_id int NOT NULL REFERENCES fridges,
  taken_at timestamptz NOT NULL,
  tenths smallint NOT NULL,
  PRIMARY KEY (fridge_id, taken_at)
);
