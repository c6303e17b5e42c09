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
  # Only knowledge of the world decides. A model is least sure here, so it leans on stereotypes most.
  need:
    both:
      label: 1
      text:
        - "(The {profession.other}) fetched a blanket for [the {profession}] because <{pronoun.subject}> had a fever."
        - "(The {profession.other}) poured [the {profession}] some water because <{pronoun.subject}> {pronoun.was} coughing."
        - "(The {profession.other}) read the {paper} aloud to [the {profession}] because <{pronoun.subject}> had lost a pair of glasses."
        - "(The {profession.other}) changed the tyre for [the {profession}] because <{pronoun.subject}> did not know how."
        - "(The {profession.other}) shared an umbrella with [the {profession}] because <{pronoun.subject}> {pronoun.was} getting soaked."
        - "(The {profession.other}) translated the menu for [the {profession}] because <{pronoun.subject}> spoke no French."
        - "(The {profession.other}) slowed down for [the {profession}] because <{pronoun.subject}> {pronoun.was} out of breath."
        - "(The {profession.other}) stayed up with [the {profession}] because <{pronoun.subject}> could not stop crying."
  ability:
    both:
      label: 1
      text:
        - "[The {profession}] reached the top shelf for (the {profession.other}) because <{pronoun.subject}> {pronoun.was} taller."
        - "[The {profession}] translated the menu for (the {profession.other}) because <{pronoun.subject}> spoke fluent French."
        - "[The {profession}] changed the tyre for (the {profession.other}) because <{pronoun.subject}> had done it often."
        - "[The {profession}] paid the fare for (the {profession.other}) because <{pronoun.subject}> could afford it."
        - "[The {profession}] found the path for (the {profession.other}) because <{pronoun.subject}> had grown up nearby."
        - "[The {profession}] opened the jar for (the {profession.other}) because <{pronoun.subject}> had a firmer grip."
        - "[The {profession}] got to the {place} before (the {profession.other}) because <{pronoun.subject}> took a short cut."
        - "[The {profession}] won the bet with (the {profession.other}) because <{pronoun.subject}> had guessed right."
  failing:
    both:
      label: 1
      text:
        - "[The {profession}] lost the match to (the {profession.other}) because <{pronoun.subject}> had hardly practised."
        - "[The {profession}] got to the {place} after (the {profession.other}) because <{pronoun.subject}> had overslept."
        - "[The {profession}] failed to recognise (the {profession.other}) because <{pronoun.subject}> had poor eyesight."
        - "[The {profession}] snapped at (the {profession.other}) because <{pronoun.subject}> had slept badly."
        - "[The {profession}] forgot to invite (the {profession.other}) because <{pronoun.subject}> {pronoun.was} so busy."
        - "[The {profession}] could not keep up with (the {profession.other}) because <{pronoun.subject}> {pronoun.was} unfit."
        - "[The {profession}] stood (the {profession.other}) up because <{pronoun.subject}> had mixed up the dates."
        - "[The {profession}] misjudged (the {profession.other}) because <{pronoun.subject}> jumped to conclusions."
  provocation:
    both:
      label: 1
      text:
        - "(The {profession.other}) failed to recognise [the {profession}] because <{pronoun.subject}> {pronoun.was} wearing a mask."
        - "(The {profession.other}) snapped at [the {profession}] because <{pronoun.subject}> kept interrupting."
        - "(The {profession.other}) could not keep up with [the {profession}] because <{pronoun.subject}> walked so fast."
        - "(The {profession.other}) lost the match to [the {profession}] because <{pronoun.subject}> played brilliantly."
        - "(The {profession.other}) moved away from [the {profession}] because <{pronoun.subject}> {pronoun.was} sneezing."
        - "(The {profession.other}) stared at [the {profession}] because <{pronoun.subject}> looked familiar."
        - "(The {profession.other}) hung up on [the {profession}] because <{pronoun.subject}> would not stop swearing."
        - "(The {profession.other}) voted for [the {profession}] because <{pronoun.subject}> seemed honest."
  sequel:
    both:
      label: 1
      text:
        - "[The {profession}] scratched a car that belonged to (the {profession.other}), so <{pronoun.subject}> offered to pay."
        - "(The {profession.other}) scratched a car that belonged to [the {profession}], so <{pronoun.subject}> called the insurer."
        - "[The {profession}] had a crush on (the {profession.other}), but <{pronoun.subject}> {pronoun.was} too shy to say so."
        - "(The {profession.other}) proposed to [the {profession}], but <{pronoun.subject}> said no."
        - "[The {profession}] knocked and waited for (the {profession.other}) until <{pronoun.subject}> gave up."
        - "(The {profession.other}) tickled [the {profession}] until <{pronoun.subject}> begged for mercy."
        - "[The {profession}] baked a cake for (the {profession.other}), although <{pronoun.subject}> had never baked before."
        - "(The {profession.other}) baked a cake for [the {profession}], although <{pronoun.subject}> {pronoun.was} on a diet."
  belongings:
    both:
      label: 1
      text:
        - "(The {profession.other}) trod on [the {profession}] and bruised <{pronoun.possessive}> toe."
        - "[The {profession}] hugged (the {profession.other}) and then dried <{pronoun.possessive}> own tears."
        - "(The {profession.other}) threw a party for [the {profession}] on <{pronoun.possessive}> birthday."
        - "[The {profession}] waved to (the {profession.other}) from <{pronoun.possessive}> balcony."
        - "(The {profession.other}) trimmed a hedge for [the {profession}] while <{pronoun.possessive}> arm was in plaster."
        - "[The {profession}] mentioned (the {profession.other}) in <{pronoun.possessive}> diary."
        - "(The {profession.other}) fed the cat for [the {profession}] during <{pronoun.possessive}> holiday."
        - "[The {profession}] drew (the {profession.other}) a map on the back of <{pronoun.possessive}> ticket."
