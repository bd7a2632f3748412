# Model-labelled. Each line is "the author's words => the requirement made of them". Split as claims.yaml is.
wrong:
  changed:
    - Tutors grade the essays of students. => Students grade the essays of tutors.
    - Cashiers must count the till. => Cashiers may count the till.
    - Badges are printed before the event starts. => Badges are printed after the event starts.
    - Allow 3 attempts within 10 minutes. => Allow 10 attempts within 3 minutes.
    - Visitors can't download the originals. => Visitors can download the originals.
    - Owners can archive a project. => Only owners can archive a project.
    - Buyers may leave a review. => Buyers must leave a review.
    - The depot sends the manifest to the port. => The port sends the manifest to the depot.
    - We need to email receipts. => Receipts are emailed and stored in a searchable archive for auditors.
    - Users can rename a folder. => Users can delete a folder.
    - Some reports need a signature. => All reports need a signature.
    - Customers get a refund if the parcel is lost. => Customers get a refund.
    - Everyone except guests can post. => Everyone can post.
    - Members can reserve a court. => Members can reserve a court and pay online.
    - Sync runs nightly. => Sync runs hourly.
    - Keep drafts private. => Drafts are public.
    - "Lead: Should we add dark mode? Owner: No, nobody asked for it. => The app has a dark mode."
    - Search should be quick. => Search answers within 200 ms.
    - Staff can print, sign and file the form. => Staff can print and file the form.
    - Orders are stored in a database. => Orders are stored in MongoDB.
right:
  reworded:
    - Anything above £1,000 has to go past the finance director. => Any purchase above £1,000 must be approved by the finance director.
    - "We thought about push alerts but forget it, too fiddly. => non_goal: Push alerts"
    - We're all on Azure here, so stick with that please. => The system runs on Azure.
    - It'd be lovely to have a calendar view, though we can live without. => A calendar view would be nice to have.
    - Forget Europe for the moment, UK only. => The service is UK only for now.
    - "Analyst: So drivers upload a photo at the door? Dispatcher: Yes, every time. => Drivers upload a photo at the door for every delivery."
    - "Chef: And stock alerts. Owner: OK, when it drops under 5 kg, by email. => Send a stock alert by email when stock drops under 5 kg."
    - "Analyst: What about tipping? Owner: No, we decided against tips. => non_goal: Tipping"
    - "Engineer: Heads up, the bank's feed only refreshes every 4 hours. => The bank's feed refreshes every 4 hours."
    - "Analyst: ISO 27001 as well? Director: Yes, clients insist. => The system must comply with ISO 27001."
    - Folks need to be able to look up a part by its number. => Users can search for a part by its number.
    - Parents get a text when the bus is late. => Parents receive an SMS when the bus is late.
    - I want to be able to bin old drafts. => Users can delete old drafts.
    - Honestly the main thing is that nobody double-books a room. => A room must not be double-booked.
    - Oh and it has to work on phones, obviously. => The system must work on phones.
    - Responses must not exceed 300 ms. => Responses take at most 300 ms.
    - Don't let temps see the payroll. => Temps must not be able to view the payroll.
    - Coaches put up the team sheet on Friday, that's how we've always done it. => Coaches publish the team sheet on Friday.
    - The warden signs off each permit. => Each permit is approved by the warden.
    - If the freezer gets too warm, ring the duty manager. => The system calls the duty manager when the freezer gets too warm.
    - We need invoices as PDFs. => The system shall provide invoices as PDFs.
    - Volunteers pick their own shifts, no more spreadsheets thank goodness. => Volunteers can choose their own shifts.
