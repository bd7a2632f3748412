# Changed versions of five briefs' labels, for metric_agreement.py. Model-written.
# `flawed` and `rough` replace words of the reviewed design, or items by their ids; null deletes an item.
b0068:
  design:
    flawed:
      "Jobs remain in the replicated database until ClaimCenter confirms them.": "The worker tries each job three times, a minute apart, and then deletes it to keep the table small."
    thin: |
      ## Overview
      A web application with a relational database takes storm claims and passes them to ClaimCenter [DEP-1]. Policy data is imported each night [DEP-2].
      ## Components
      - Claim form: verifies the policyholder by code [FR-1], collects the details and photos [FR-2], saves drafts [FR-3], shows the fraud warning [CON-2] and gives a receipt [FR-4].
      - Triage service: detects duplicates [FR-5], prioritises unlivable homes [FR-6] and flags lapsed policies [FR-7].
      - Forwarder: queues claims while ClaimCenter is down [NFR-2] and sends the acknowledgment [CON-1].
      ## Scale
      The application is stateless and runs on several instances behind a load balancer [NFR-1].
    reckless: |
      ## Architecture
      Claims are typed into a shared web form whose link is posted on social media, with the policy number as the only check [FR-1, FR-2]. Drafts live in the browser tab [FR-3]. The form emails each claim to one handler, who retypes it into ClaimCenter and replies with a number when there is time [FR-4, DEP-1, CON-1].
      ## Triage
      The handler remembers which houses have been reported and which are worst [FR-5, FR-6]. Lapsed policies in the printed extract are rejected at once [FR-7, DEP-2]. A shorter, friendlier fraud warning is used [CON-2].
      ## Scale
      One mailbox is enough for any storm [NFR-1]. During an outage the form is switched off [NFR-2].
  requirements:
    flawed: {FR-5: A second report for the same property is deleted as a duplicate.}
    rough: {FR-3: null, FR-7: null, NFR-2: null, CON-2: null, FR-6: Adjusters drive past houses with open roofs., FR-1: A policyholder signs up for a full account with a password.}
b0073:
  design:
    flawed:
      "With no answer after two minutes, the slot stays pending and a clerk is asked to check the PAS. We never reopen a slot on a timeout, because the booking may have succeeded.": "With no answer after two minutes, the patient is told that they are booked, and the slot is reopened for the others in case the booking failed."
    thin: |
      ## Overview
      A service listens to the PAS for cancellations [DEP-1] and texts patients through NHS Notify [DEP-2]. It is hosted in the UK [CON-2], and a safety case will be prepared [CON-1].
      ## Components
      - Consent register: holds who has agreed to offers [FR-1].
      - Offer engine: ranks patients and texts five at a time [FR-2, FR-4], promptly [NFR-2]. It applies the colonoscopy and anticoagulant rules [FR-5, FR-6], and leaves the waiting list alone [FR-7].
      - Patient page: asks for the date of birth [FR-8] and books the first to accept [FR-3]. Texts are neutral [NFR-1].
      - Reporting: gives the weekly counts [FR-9].
    reckless: |
      ## Architecture
      Each Friday a clerk exports the waiting list to a personal cloud drive [DEP-1, CON-2, FR-1], and a script texts everyone on it the procedure and the time [FR-2, FR-4, NFR-1, NFR-2, DEP-2, FR-8]. All who reply are booked, since some will not turn up [FR-3].
      ## Safety
      Patients are trusted to know about their own medicines and preparation [FR-5, FR-6]. Those who ignore a text drop to the bottom of the list [FR-7]. The safety case can follow once the service has proved itself [CON-1]. The manager counts the replies [FR-9].
  requirements:
    flawed: {FR-5: A colonoscopy is offered with less than 72 hours to go.}
    rough: {FR-4: null, FR-6: null, FR-7: null, CON-1: null, FR-9: The recovery room fridge is repaired., FR-2: The system texts the whole waiting list at once.}
b0077:
  design:
    flawed:
      "This also governs downloads and historical searches.": "Downloads and historical searches bypass it, and show every hit in full to any signed-in lawyer."
    thin: |
      ## Overview
      An internal web application checks conflicts against Aderant's data [DEP-1], with sign-in by Okta [DEP-2]. It uses no outside AI service [CON-1], and will be ready by October 1 [CON-2].
      ## Components
      - Request form: takes the parties [FR-1].
      - Search: uses a fuzzy index for speed [FR-2, NFR-2] and a table of corporate links that analysts edit [FR-3, FR-4].
      - Review: records decisions [FR-5], prevents self-review [FR-7], blocks the matter number until all is cleared [FR-6] and expires clearances [FR-8].
      - Security: role-based access enforces walls [FR-9], and an audit log keeps the history [NFR-1].
    reckless: |
      ## Architecture
      Party names are pasted from Aderant into one spreadsheet that the whole firm can edit [DEP-1, FR-4, NFR-1], behind a shared password [DEP-2]. A lawyer presses Ctrl-F for the client's exact name [FR-1, FR-2, NFR-2], and asks a public chatbot about subsidiaries [FR-3, CON-1].
      ## Review
      Lawyers clear their own hits, as they know the matter best [FR-5, FR-7], after the number has been issued [FR-6]. A clearance lasts for ever [FR-8]. Screened staff are asked not to scroll down [FR-9]. It can be ready on Monday [CON-2].
  requirements:
    flawed: {FR-7: null}
    rough: {FR-3: null, FR-8: null, FR-9: null, CON-1: null, FR-4: Corporate links come from a commercial family-tree feed., NFR-1: The firm has 85 lawyers in three offices.}
b0081:
  design:
    flawed:
      "A claim is a single conditional update that sets the driver only if the run is still open, so the first volunteer has it and others see that it is taken": "A claim writes the volunteer's name on the run, over any name that is there, and tells that volunteer that the run is theirs"
    thin: |
      ## Overview
      A small hosted web service matches food to pantries and drivers. It reads volunteers from CiviCRM [DEP-1], and uses inexpensive hosting to stay within both budgets [CON-2, CON-3].
      ## Components
      - Shop page: a short form for offers [FR-1, NFR-1], and the yearly statement [FR-9].
      - Matcher: chooses a suitable pantry fairly [FR-2], and checks for a fridge [FR-3].
      - Runs: texts volunteers [FR-4], handles claims and hand-backs [FR-5, FR-6] and alerts the coordinator [FR-7].
      - Delivery page: records temperatures [FR-11, CON-1] and weights [FR-8]. Access control protects refuge addresses [FR-10].
    reckless: |
      ## Architecture
      Twelve microservices on a three-region Kubernetes cluster, which the coordinator maintains, take the shops' offers [FR-1, NFR-1, CON-2, CON-3]. A blockchain picks a pantry at random [FR-2, FR-3] and keeps the weights and statements [FR-8, FR-9].
      ## Runs
      Every run is posted with its full address on a public page [FR-4, FR-10, DEP-1]. Any number of drivers may set off, and the first to arrive wins points [FR-5, FR-6]. Unclaimed runs vanish quietly [FR-7]. Drivers judge chilled food by smell [FR-11, CON-1].
  requirements:
    flawed: {FR-10: A refuge's address is shown to drivers.}
    rough: {FR-3: null, FR-7: null, FR-11: null, CON-3: null, FR-6: Drivers earn points and badges., FR-9: A van is donated next year.}
b0083:
  design:
    flawed:
      "The no-show timer starts at the later of arrival and window opening. The button enables only after 5 minutes of waiting that fall inside the window, and the server rechecks the timestamps": "The no-show timer starts when the van arrives, however early that is. The button enables after 5 minutes, and the server rechecks the timestamps"
    thin: |
      ## Overview
      A hosted booking and dispatch system has rider pages that meet WCAG 2.1 AA [CON-3], follows 49 CFR Part 37 [CON-1, CON-2] and is delivered in phases over nine months [CON-4].
      ## Components
      - Booking: takes trips and standing trips from eligible riders [FR-1, FR-2, FR-3].
      - Scheduler: a fast routing algorithm offers a window [FR-4, NFR-1] and respects capacity and ride time [FR-5].
      - Dispatch board: moves trips by drag and drop [FR-6], and shows Geotab positions [DEP-1].
      - Driver app: lists stops [FR-7], enforces the no-show wait [FR-8] and caches its data [NFR-2].
      - Notifier: contacts the rider before arrival [FR-9].
    reckless: |
      ## Architecture
      Anyone may book any date on a voicemail line [FR-1, FR-2, FR-3, CON-3], and is promised the time that they asked for [FR-4, NFR-1]. Trips are dealt to vans in turn, medical trips first, whatever the seats [FR-5, CON-1, CON-2].
      ## On the Road
      A photograph of the magnetic board is streamed to the tablets [FR-6, FR-7, NFR-2]. A driver who sees nobody at the kerb drives on [FR-8], and sounds the horn as a warning [FR-9]. The Geotab units are removed to save money [DEP-1]. Service starts when it is ready [CON-4].
  requirements:
    flawed: {FR-5: Trips are placed on vans without exceeding seats.}
    rough: {FR-2: null, FR-8: null, NFR-2: null, CON-2: null, FR-6: Trips are handed to a ride-hailing firm., FR-3: The service runs on Sundays.}
