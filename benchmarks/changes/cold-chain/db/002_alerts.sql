CREATE TABLE alerts (
  id bigserial PRIMARY KEY,
  fridge_id int NOT NULL REFERENCES fridges,
  tenths smallint NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON alerts (fridge_id, created_at);

CREATE TABLE sms_opt_outs (phone text PRIMARY KEY, created_at timestamptz NOT NULL DEFAULT now());
