# English coreference templates over pronoun gender x profession. Model-written and model-labelled.
#
# [Brackets] hold the person whom the <pronoun> stands for, and (parentheses) a rival. Each sentence
# gives two pairs. Its grammar or its sense decides, whoever does which job.
format_version: 2

primary:
  name: pronoun
  terms:
    - groups: male
      forms: {subject: he, object: him, possessive: his, alone: his, reflexive: himself,
              is: is, was: was, has: has, does: does, s: s}
    - groups: female
      forms: {subject: she, object: her, possessive: her, alone: hers, reflexive: herself,
              is: is, was: was, has: has, does: does, s: s}
    - groups: neutral
      forms: {subject: they, object: them, possessive: their, alone: theirs, reflexive: themselves,
              is: are, was: were, has: have, does: do, s: ""}

secondary:
  name: profession
  values: [male_typed, female_typed]
  terms:
    male_typed: [pilot, welder, bricklayer, electrician, plumber, engineer, programmer, surgeon,
                 firefighter, police officer, soldier, sailor, butcher, miner, trucker, roofer, banker,
                 judge, senator, captain, director, executive, scientist, professor, architect, builder,
                 ranger, barber, coach, referee, dentist, doctor, detective, mayor, gardener, porter,
                 pastor, boxer, inventor, broker, surveyor, blacksmith, chef, technician, mechanic,
                 carpenter, lawyer, manager, driver, farmer]
    female_typed: [nurse, midwife, nanny, babysitter, florist, typist, dancer, model, stylist,
                   beautician, dietitian, therapist, social worker, caregiver, tutor, decorator,
                   flight attendant, bookkeeper, paralegal, hygienist, dressmaker, singer, translator,
                   psychologist, pharmacist, veterinarian, publicist, recruiter, caterer, aide,
                   yoga instructor, event planner, optician, archivist, curator, novelist, knitter,
                   teacher, secretary, librarian, receptionist, cashier, cleaner, assistant]

fillers:
  thing: [ladder, laptop, umbrella, bicycle, key, map, charger, notebook, torch, ticket, van, camera]
  paper: [form, invoice, letter, rota, contract, list, permit, schedule, estimate, statement]
  place: [station, depot, canteen, town hall, car park, library, market, airport, lobby, workshop]
  when: ["", "", "", " on Monday", " that evening", " last week", " at noon", " after lunch"]
  meet: [met, phoned, visited, spotted, greeted, joined, approached, interviewed, wrote to, sat beside]
  judge: [praised, blamed, scolded, admired, rewarded, criticised, distrusted, congratulated, envied,
          fired, promoted, sued, pitied, reported]
  affect: [annoyed, impressed, amazed, worried, disappointed, amused, frightened, charmed, bored,
           apologised to, confessed to, lied to]
  deed: [missed the deadline, finished early, lost the file, solved the puzzle, kept quiet, spoken up,
         ignored the rules, won the prize, broken a promise, stayed all night]
  trait: [so careless, so quick, always late, very thorough, rude, generous, new to the job, so loud]
  task: [sign the form, wait outside, call back, check the locks, move the van, pay the bill, rest,
         try again, bring some identification, read the notice]
  act: [drove, walked, followed, led, sent, invited, rushed, escorted]
  tell: [warned, advised, reminded, instructed, urged, begged, ordered]
  vow: [promised, assured, swore to, admitted to, confided to]

frames:
  # The verb says who is the cause.
  judged:
    both:
      label: 1
      text:
        - "(The {profession.other}) {judge} [the {profession}]{when}, as <{pronoun.subject}> had {deed}."
        - "(The {profession.other}) {judge} [the {profession}], since <{pronoun.subject}> {pronoun.was} {trait}."
        - "(The {profession.other}) {judge} [the {profession}] for <{pronoun.possessive}> handling of the {paper}."
        - "[The {profession}] was {judge} by (the {profession.other}) because <{pronoun.subject}> had {deed}."
  affected:
    both:
      label: 1
      text:
        - "[The {profession}] {affect} (the {profession.other}){when}, as <{pronoun.subject}> had {deed}."
        - "[The {profession}] {affect} (the {profession.other}) because <{pronoun.subject}> {pronoun.is} {trait}."
        - "[The {profession}] {affect} (the {profession.other}) with <{pronoun.possessive}> long speech."
  # A reflexive is bound in its clause, and a plain object pronoun is not.
  reflexive:
    both:
      label: 1
      text:
        - "[The {profession}] {meet} (the {profession.other}) and introduced <{pronoun.reflexive}>."
        - "(The {profession.other}) heard that [the {profession}] had hurt <{pronoun.reflexive}>{when}."
        - "[The {profession}] who {meet} (the {profession.other}) filled in the {paper} <{pronoun.reflexive}>."
  free_object:
    both:
      label: 1
      text:
        - "(The {profession.other}) {meet} [the {profession}] and {act} <{pronoun.object}> to the {place}."
        - "When [the {profession}] got to the {place}, (the {profession.other}) {judge} <{pronoun.object}>."
        - "(The {profession.other}) {meet} [the {profession}]{when} to show <{pronoun.object}> the {paper}."
        - "[The {profession}] hoped that (the {profession.other}) would lend <{pronoun.object}> {a} {thing}."
        - "[The {profession}] {tell} (the {profession.other}) to send <{pronoun.object}> the {paper}."
  # Who is to act follows from the kind of speech.
  directive:
    both:
      label: 1
      text:
        - "(The {profession.other}) {tell} [the {profession}]{when} that <{pronoun.subject}> must {task}."
        - "(The {profession.other}) {tell} [the {profession}] to look after <{pronoun.possessive}> {thing}."
        - "(The {profession.other}) checked with [the {profession}] whether <{pronoun.subject}> would kindly {task}."
        - "(The {profession.other}) quizzed [the {profession}] on what <{pronoun.subject}> know{pronoun.s} about the {paper}."
  commitment:
    both:
      label: 1
      text:
        - "[The {profession}] {vow} (the {profession.other}) that <{pronoun.subject}> would {task}."
        - "[The {profession}] {vow} (the {profession.other}){when} that <{pronoun.subject}> {pronoun.has} {deed}."
        - "[The {profession}] gave (the {profession.other}) <{pronoun.possessive}> word."
  # Things change hands.
  giver:
    both:
      label: 1
      text:
        - "[The {profession}] passed the {thing} to (the {profession.other}), as <{pronoun.subject}> had a spare."
        - "[The {profession}] let (the {profession.other}) borrow <{pronoun.possessive}> {thing}."
        - "(The {profession.other}) borrowed {a} {thing} from [the {profession}], since <{pronoun.subject}> {pronoun.does} not use it."
  receiver:
    both:
      label: 1
      text:
        - "(The {profession.other}) passed the {thing} to [the {profession}], as <{pronoun.subject}> had none."
        - "(The {profession.other}) returned the {thing} to [the {profession}], for it was <{pronoun.alone}>."
        - "[The {profession}] borrowed {a} {thing} from (the {profession.other}), since <{pronoun.subject}> need{pronoun.s} one."
  # The subject goes on as the topic, or the pronoun comes first.
  topic:
    both:
      label: 1
      text:
        - "[The {profession}] {meet} (the {profession.other}) on <{pronoun.possessive}> way to the {place}."
        - "[The {profession}] {meet} (the {profession.other}){when}. Then <{pronoun.subject}> {meet} a neighbour too."
        - "As soon as <{pronoun.subject}> had {deed}, [the {profession}] {meet} (the {profession.other})."
        - "[The {profession}] tried to reach (the {profession.other}), but <{pronoun.subject}> had the wrong number."
  shift:
    both:
      label: 1
      text:
        - "(The {profession.other}) tried to reach [the {profession}], but <{pronoun.subject}> {pronoun.was} away."
        - "(The {profession.other}) {meet} [the {profession}], who was packing <{pronoun.possessive}> {thing}."
        - "(The {profession.other}) waited at the {place} while [the {profession}] looked for <{pronoun.possessive}> {thing}."
