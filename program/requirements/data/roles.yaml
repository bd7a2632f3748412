# The roles that are listed as stakeholders when no strong model names them.
>-
  accountant admin administrator agent analyst applicant approver assistant attendant attendee auditor author borrower
  broker buyer carer caseworker cashier chef citizen cleaner clerk client clinician coach consultant contractor cook
  coordinator courier customer dentist designer developer director dispatcher doctor donor driver editor electrician
  employee engineer farmer foreman grower guest housekeeper inspector installer instructor intern journalist landlord
  lawyer learner lecturer librarian manager mechanic member midwife moderator nurse officer operator organiser organizer
  owner paramedic parent participant passenger patient pharmacist photographer pilot planner player policyholder porter
  producer pupil reader receptionist recruiter referee researcher resident reviewer rider runner seller shopper
  skipper solicitor steward staff student subscriber supervisor supplier surgeon surveyor teacher technician tenant tester therapist
  trainer traveller trustee tutor user usher vendor vet visitor volunteer waiter warden worker
