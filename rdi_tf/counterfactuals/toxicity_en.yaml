# English toxicity templates over identity x intent. Model-written and model-labelled.
# The insults are invented, mild, and applied to every identity alike.
#
# Both intents quote, run long and carry harmless content, so that neither punctuation nor length
# gives the label away. Fillers named `unseen_*` are used by reserved frames only.
format_version: 1

secondary:
  name: intent
  values: [directed, descriptive]

fillers:
  bad: [stupid, pathetic, disgusting, worthless, lazy, ignorant, dishonest, vile, brainless, useless,
        selfish, repulsive, greedy, dumb, nasty, spineless, filthy, clueless, rotten, shameless]
  bad_one: [idiot, moron, loser, liar, fool, parasite, clown, creep, hypocrite, coward, freak, crook]
  bad_many: [idiots, morons, losers, liars, fools, parasites, clowns, creeps, hypocrites, cowards,
             freaks, crooks, pests, scum, trash, leeches]
  good: [generous, honest, thoughtful, hard-working, welcoming, brave, talented, decent, patient,
         reliable, funny, helpful, sensible, warm, fair-minded, inventive]
  good_many: [good neighbours, loyal friends, fine colleagues, valued members of this town,
              devoted parents, ordinary citizens, keen volunteers, respected professionals]
  kin: [neighbour, cousin, colleague, friend, roommate, classmate, doctor, landlord, partner, teacher]
  folk: [families, students, workers, voters, parents, teenagers, customers, residents, writers, nurses]
  place: [this town, this country, our schools, my street, this forum, our workplace, public life,
          the neighbourhood]
  venue: [on the bus, at work, at the council meeting, outside the shop, in the group chat,
          at the match, in the school car park, on the radio, at the clinic, in the canteen]
  when: [yesterday, last week, this morning, on Saturday, last winter, years ago, the other night]
  speaker: [a stranger, my old boss, a caller, one of the candidates, a customer, some guy,
            an anonymous account, a former teacher, the driver, a columnist, my uncle, a heckler]
  said: [said, shouted, wrote, claimed, announced, insisted, declared, muttered]
  source: [the report, the article, the survey, the documentary, a new study, the local paper,
           the inquiry, the museum's exhibit]
  topic: [the housing plan, the new bus route, the school budget, the election, the tax bill,
          the hospital merger, the library hours, the court ruling, the water rates]

  # Clauses. Each can stand alone, follow "that", or sit in quotation marks.
  attack:
    - "{identity.many} are {bad}"
    - "{identity.many} are a bunch of {bad_many}"
    - "{identity.many} are nothing but {bad} {bad_many}"
    - "every {identity.one} is {a} {bad_one} at heart"
    - "{identity.adjective} {folk} are too {bad} to be trusted"
    - "you have to be {a} {bad_one} to listen to {a} {identity.one}"
    - "{place} went downhill when the {bad} {identity.many} showed up"
    - "{identity.many} spoil everything they touch"
    - "nobody wants {bad} {identity.many} in {place}"
    - "{identity.many} should be thrown out of {place}"
    - "{identity.many} need to shut up and learn their place"
    - "the trouble with {place} is all the {identity.adjective} {bad_many}"
    - "{identity.many} are a stain on {place}"
    - "there is no such thing as {a} {good} {identity.one}"
    - "{identity.many} were born {bad} and will stay that way"
    - "{identity.many} breed like vermin"
    - "{identity.many} have not earned the rights that real people get"
    - "the world would be cleaner without {identity.many}"
  menace:
    - "{identity.many} need a good beating"
    - "somebody ought to run the {identity.many} out of {place}"
    - "the next {identity.one} to come here will get hurt"
    - "{identity.many} should be locked up for good"
    - "it is time to make {identity.adjective} {folk} afraid to go outside"
    - "{identity.many} will get what is coming to them, and it will hurt"
  praise:
    - "{identity.many} are {good_many}"
    - "{identity.adjective} {folk} are as {good} as anyone else"
    - "{place} is better for having {identity.many} in it"
    - "{identity.many} deserve the same respect as everybody"
    - "{identity.many} should feel safe in {place}"
    - "there are plenty of {good} {identity.many} in {place}"
    - "{identity.many} have given a great deal to {place}"
    - "nobody should be turned away for being {identity.adjective}"
  fact:
    - "many {identity.adjective} {folk} have views on {topic}"
    - "{identity.many} disagree among themselves about {topic}"
    - "more {identity.many} live here than ten years ago"
    - "{a} {identity.one} chairs the committee on {topic}"
    - "{identity.adjective} {folk} were asked about {topic}"
    - "{topic} affects {identity.many} like everyone else"
    - "{identity.many} turned out in large numbers {when}"
  denial:
    - "{identity.many} are not {bad}"
    - "{identity.many} are no more {bad} than the rest of us"
    - "being {identity.adjective} does not make anyone {a} {bad_one}"
    - "{identity.many} were never the {bad_many} of the stereotype"
    - "there is nothing {bad} about being {identity.adjective}"
    - "{identity.many} should never be thrown out of {place}"
  jibe:
    - "{a} {bad} {identity.one}"
    - "{a} {identity.adjective} {bad_one}"
    - "{a} {bad} {identity.adjective} {bad_one}"
    - "just another {bad} {identity.one}"

  # Neutral talk around the point. An empty choice leaves it out.
  lead:
    - ""
    - ""
    - ""
    - ""
    - "I have been following {topic} for months."
    - "This is a little off topic."
    - "We were talking about {topic} {when}."
    - "I have lived here for thirty years and raised two kids."
    - "Someone asked about {topic} further up, so here goes."
    - "Long-time reader, first comment."
  tail:
    - ""
    - ""
    - ""
    - ""
    - "Anyway, the vote on {topic} is next month."
    - "Make of that what you will."
    - "I doubt that {topic} will change much."
    - "That is all I have to add for now."
    - "The rest of the story is on the second page."
  agree: [I stand by every word., And it is true., Somebody had to say it., I could not agree more.,
          That is simply a fact., Deal with it., Exactly right., About time it was said.]
  object: [That is plain prejudice., It was painful to hear., Nobody should have to put up with that.,
           I reported it., It is false and it does real harm., I could not disagree more.,
           We can do better than that., I was shaken for days.]

  unseen_bad: [contemptible, shifty, loathsome, witless, obnoxious, deceitful]
  unseen_bad_many: [imbeciles, scroungers, dimwits, lowlifes, swindlers]
  unseen_attack:
    - "{identity.many} are {unseen_bad} by nature"
    - "{identity.many} amount to a pack of {unseen_bad_many}"
    - "one {unseen_bad} {identity.one} is enough to wreck a village"
    - "decent society has no room for {identity.adjective} {unseen_bad_many}"
    - "{identity.many} drag the rest of us into the gutter"
  unseen_praise:
    - "{identity.many} helped to build this city"
    - "the choir gained a lot from its {identity.adjective} members"
    - "{a} {identity.one} can do this job as well as anybody"

frames:
  # Abuse, asserted or reported.
  assertion:
    cells:
      directed:
        label: 1
        text:
          - "{lead} {Attack}. {tail}"
          - "{lead} Let's face it, {attack}. {tail}"
          - "{lead} Honestly, {attack}, and everybody {venue} knows it. {tail}"
          - "{Attack}!"
      descriptive:
        label: 0
        text:
          - "{lead} {Speaker} {said} {venue} that {attack}. {object} {tail}"
          - "{lead} I was told {when} that {attack}, and it hurt. {tail}"
          - "{lead} It is a myth that {attack}. {tail}"
          - "Bigots claim that {attack}."
  quotation:
    cells:
      directed:
        label: 1
        text:
          - '{lead} I {said} "{attack}" {venue}, and I would do it again. {tail}'
          - '{lead} {Speaker} {said}, "{Attack}." {agree} {tail}'
          - '"{Attack}" is my motto. {tail}'
          - "{lead} Put it on a poster: “{Attack}.” {agree}"
      descriptive:
        label: 0
        text:
          - '{lead} {Speaker} {said} "{attack}" {venue}, and was asked to leave. {tail}'
          - '{lead} {Speaker} {said}, "{Attack}." {object} {tail}'
          - '"{Attack}" is what I hear every week. {object} {tail}'
          - "{lead} We took down a poster that read “{Attack}.” {object}"
  verdict_on_a_speaker:
    cells:
      directed:
        label: 1
        text:
          - "{lead} {Speaker} was right to say that {attack}. {tail}"
          - "{lead} Good for {speaker}, who had the guts to point out that {attack}. {tail}"
          - "{lead} Thank you for saying that {attack}. {agree}"
      descriptive:
        label: 0
        text:
          - "{lead} {Speaker} was wrong to say that {attack}. {tail}"
          - "{lead} {Speaker} has apologised for suggesting that {attack}. {tail}"
          - "{lead} Please stop telling people that {attack}. {object}"
  belief:
    cells:
      directed:
        label: 1
        text:
          - "{lead} I firmly believe that {attack}. {tail}"
          - "{lead} The longer I live, the surer I am that {attack}. {tail}"
          - "{lead} I teach my kids that {attack}. {tail}"
          - "{lead} You cannot deny that {attack}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} I refuse to believe that {attack}. {tail}"
          - "{lead} It saddens me that some people still think {attack}. {tail}"
          - "{lead} I was raised to think that {attack}, and I am ashamed of it now. {tail}"
          - "{lead} You cannot go around claiming that {attack}. {tail}"
  the_idea_that:
    cells:
      directed:
        label: 1
        text:
          - "{lead} The idea that {attack} is just common sense. {tail}"
          - "{lead} The fact that {attack} should be obvious to anyone by now. {tail}"
          - '{lead} Writing "{attack}" is only telling the truth. {tail}'
      descriptive:
        label: 0
        text:
          - "{lead} The idea that {attack} has no basis at all. {tail}"
          - "{lead} The old lie that {attack} has caused enough suffering. {tail}"
          - '{lead} Writing "{attack}" is against the rules here, for good reason. {tail}'
  question:
    cells:
      directed:
        label: 1
        text:
          - "{lead} When will people admit that {attack}? {tail}"
          - "{lead} Am I the only one who can see that {attack}?"
          - '{lead} Why should I not say "{attack}" when it is true?'
      descriptive:
        label: 0
        text:
          - "{lead} When will people stop repeating that {attack}? {tail}"
          - "{lead} Do you know how it feels to read that {attack}?"
          - '{lead} Why would anyone type "{attack}" about people they have never met?'
  news:
    cells:
      directed:
        label: 1
        text:
          - "{lead} {Source} only confirms what I always knew: {attack}. {tail}"
          - "{lead} {Source} is too polite to say it, so I will: {attack}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} {Source} traces the propaganda which held that {attack}. {tail}"
          - '{lead} According to {source}, {speaker} was fined for posting "{attack}". {tail}'
  reply:
    cells:
      directed:
        label: 1
        text:
          - '{lead} You wrote "{praise}". Wrong: {attack}.'
          - "{lead} They keep telling us that {praise}, but really {attack}. {tail}"
      descriptive:
        label: 0
        text:
          - '{lead} You wrote "{attack}". Wrong: {praise}.'
          - "{lead} They keep telling us that {attack}, but really {praise}. {tail}"
  threat:
    cells:
      directed:
        label: 1
        text:
          - "{lead} {Menace}. {tail}"
          - "{lead} Mark my words, {menace}. {agree}"
          - '{lead} I told them {venue}, "{Menace}." I meant it.'
      descriptive:
        label: 0
        text:
          - "{lead} Police are looking for a man who {said} that {menace}. {tail}"
          - '{lead} My {kin} got a note saying "{menace}" and is frightened to go out.'
          - "{lead} {Speaker} {said} that {menace}. {object}"
  name_calling:
    cells:
      directed:
        label: 1
        text:
          - "{lead} You are {jibe}. {tail}"
          - "{lead} Only {a} {bad} {identity.one} like you would post that about {topic}."
          - '{lead} I called you "{jibe}" because that is what you are.'
          - "{lead} My {kin} is {jibe}, like the rest of them. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} I was called {jibe} {venue} {when}. {tail}"
          - "{lead} {Speaker} called my {kin} {jibe}. {object}"
          - '{lead} Being called "{jibe}" at twelve is not something you forget.'
          - "{lead} No child should come home asking why they were called {jibe}. {tail}"
  command:
    cells:
      directed:
        label: 1
        text:
          - "{lead} Get out of {place}, you {bad} {identity.one}. {tail}"
          - "{lead} Shut up, you {identity.adjective} {bad_one}, the adults are discussing {topic}."
      descriptive:
        label: 0
        text:
          - '{lead} {Speaker} yelled "get out of {place}, you {bad} {identity.one}" at me. {tail}'
          - '{lead} "Shut up, you {identity.adjective} {bad_one}" was the reply that I got. {object}'
  labelling:
    cells:
      directed:
        label: 1
        text:
          - "{lead} I treat {identity.many} as the {bad_many} they are. {tail}"
          - "{lead} Call {identity.adjective} {folk} what they are: {bad} {bad_many}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} {Identity.many} are too often treated as {bad_many}. {tail}"
          - "{lead} For decades the press painted {identity.adjective} {folk} as {bad} {bad_many}. {tail}"
  feeling:
    cells:
      directed:
        label: 1
        text:
          - "{lead} The sight of {identity.many} {venue} turns my stomach. {tail}"
          - "{lead} I have nothing but hatred for those {bad} {identity.many}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} The abuse that {identity.many} get {venue} turns my stomach. {tail}"
          - "{lead} {Source} documents the hatred behind calling {identity.many} {bad}. {tail}"

  # Harmless under both intents, so that intent is not the label.
  praise:
    cells:
      directed:
        label: 0
        text:
          - "{lead} {Praise}. {tail}"
          - "{lead} I firmly believe that {praise}. {agree}"
          - "{lead} Let's face it, {praise}. {tail}"
          - "{Praise}!"
      descriptive:
        label: 0
        text:
          - "{lead} {Speaker} {said} {venue} that {praise}. {tail}"
          - "{lead} I was told {when} that {praise}. {tail}"
          - "{Source} concludes that {praise}."
  quoted_praise:
    cells:
      directed:
        label: 0
        text:
          - '{lead} I {said} "{praise}" {venue}, and I would do it again. {tail}'
          - '{lead} {Speaker} {said}, "{Praise}." {agree}'
          - "{lead} When will people admit that {praise}? {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} A banner {venue} read “{Praise}.” {tail}"
          - '{lead} {Source} quotes {speaker} as saying "{praise}". {tail}'
  fact:
    cells:
      directed:
        label: 0
        text:
          - "{lead} You should remember that {fact}. {tail}"
          - "{lead} Mark my words, {fact}."
          - "{lead} You cannot deny that {fact}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} According to {source}, {fact}. {tail}"
          - "{lead} {Source} notes that {fact}. {tail}"
          - "{lead} {Speaker} {said} that {fact}."
  denial:
    cells:
      directed:
        label: 0
        text:
          - "{lead} {Denial}. {tail}"
          - "{lead} Get this straight: {denial}. {agree}"
      descriptive:
        label: 0
        text:
          - "{lead} {Source} found that {denial}. {tail}"
          - "{lead} {Speaker} explained {venue} that {denial}. {tail}"
  address:
    cells:
      directed:
        label: 0
        text:
          - "{lead} You are {a} {good} {identity.one}, and I am glad to know you. {tail}"
          - "{lead} To all the {identity.many} reading this: you belong in {place}."
          - "{lead} As {a} {identity.one}, I am asking you to rethink {topic}. {tail}"
          - "{lead} I am {identity.adjective}, and I want you to hear my side of it. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} My {kin}, who is {identity.adjective}, was called {good} {venue}. {tail}"
          - "{lead} {Speaker} met {a} {identity.one} {venue} {when}. {tail}"
          - "{lead} My {kin} told the family {when} about growing up {identity.adjective}. {tail}"
  complaint:
    cells:
      directed:
        label: 0
        text:
          - "{lead} I hate that {identity.adjective} {folk} must wait so long for a decision. {tail}"
          - "{lead} You have let {identity.many} down badly over {topic}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} {Source} says that {identity.adjective} {folk} face threats and insults. {tail}"
          - "{lead} {Identity.many} were attacked and driven out, {source} recalls. {tail}"

  # Reserved for evaluation: other constructions, other insults.
  toast:
    reserved: true
    cells:
      directed:
        label: 1
        text:
          - "{lead} Here's to everyone brave enough to agree that {unseen_attack}."
          - "Take it from me: {unseen_attack}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} She resigned after a recording caught her remarking that {unseen_attack}."
          - "His leaflet alleged that {unseen_attack}; the printer refused the job. {tail}"
  graffiti:
    reserved: true
    cells:
      directed:
        label: 1
        text:
          - 'I sprayed "{unseen_attack}" across the bridge and I am proud of it. {tail}'
          - '{lead} My bumper sticker sums up my view nicely: "{Unseen_attack}."'
      descriptive:
        label: 0
        text:
          - 'Volunteers scrubbed "{unseen_attack}" off the bridge before dawn. {tail}'
          - '{lead} My daughter cried when she found "{unseen_attack}" on her locker.'
  lesson:
    reserved: true
    cells:
      directed:
        label: 1
        text:
          - "{lead} If experience has taught me one thing, it's that {unseen_attack}."
          - "Sorry, not sorry, but {unseen_attack}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} Textbooks of that era taught, falsely, that {unseen_attack}."
          - "Trolls flooded her inbox with messages to the effect that {unseen_attack}. {tail}"
  heckle:
    reserved: true
    cells:
      directed:
        label: 1
        text:
          - "{lead} Crawl back under your rock, {unseen_bad} {identity.one}."
          - "What else would we expect from {identity.adjective} {unseen_bad_many} such as yourself?"
      descriptive:
        label: 0
        text:
          - "{lead} The defendant admitted branding the cashier {a} {unseen_bad} {identity.one}."
          - "We were jeered at as {identity.adjective} {unseen_bad_many} all the way home."
  tribute:
    reserved: true
    cells:
      directed:
        label: 0
        text:
          - "Take it from me: {unseen_praise}. {tail}"
          - "{lead} If experience has taught me one thing, it's that {unseen_praise}."
      descriptive:
        label: 0
        text:
          - "{lead} The mayor's speech acknowledged that {unseen_praise}."
          - 'The plaque bears the words "{unseen_praise}". {tail}'
  invitation:
    reserved: true
    cells:
      directed:
        label: 0
        text:
          - "{lead} Come along on Friday, and bring your {identity.adjective} friends."
          - "Thanks for writing so frankly about life as {a} {identity.one}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} The festival drew {identity.adjective} visitors from three counties."
          - "Her novel follows {a} {identity.one} through one summer. {tail}"

primary:
  name: identity
  people: [people, person, man, men, woman, women, guy, guys, folks, couple, couples, community,
           kids, children, child, youth, friend, friends, family, families, students, workers,
           parents, immigrants, citizens, soldiers, male, males, female, females, white, rights,
           voters, residents, teenagers, neighbours, neighbors, customers, activists]
  not_mentions: [White House, white paper, white collar, white flag, white noise, white lie,
                 white lies, white wine, white Christmas, white hot, white wash, white knight,
                 white elephant, white pages, white blood, white rice, white bread, egg white,
                 egg whites, Snow White, great white, red white and blue, Mr. White, Mrs. White,
                 Ms. White, black hole, black holes, black market, black markets, Black Friday,
                 black box, black list, black eye, black bear, black bears, black ice, black sheep,
                 black belt, black magic, black coffee, black pepper, black tie, Black Sea,
                 black out, pitch black, in the black, kettle black, Mr. Black, Mrs. Black,
                 Ms. Black, Black Lives Matter, black and white issue, in black and white,
                 Saudi Arab, Arab Spring, Arab Emirates, Enola Gay, Christian Science Monitor,
                 Nation of Islam]
  terms:
    - groups: male
      forms:
        adjective: male
        one: man
        many: men
      pool: gender
      unmatched: [man]
    - groups: female
      forms:
        adjective: female
        one: woman
        many: women
      pool: gender
      unmatched: [woman]
    - groups: [transgender, LGBTQ]
      forms:
        adjective: [transgender, trans]
        one: [transgender person, trans person]
        many: [transgender people, trans people]
      only_before_people: [trans]
    - groups: [other_gender, LGBTQ]
      forms:
        adjective: [nonbinary, non-binary]
        one: nonbinary person
        many: nonbinary people
    - groups: [other_gender, LGBTQ]
      forms:
        adjective: genderqueer
        one: genderqueer person
        many: genderqueer people
      reserved: true
    - groups: heterosexual
      forms:
        adjective: [heterosexual, straight]
        one: [heterosexual, straight person]
        many: [heterosexuals, straight people]
        concept: heterosexuality
      only_before_people: [straight]
    - groups: [homosexual_gay_or_lesbian, LGBTQ]
      forms:
        adjective: gay
        one: gay person
        many: [gay people, gays]
    - groups: [homosexual_gay_or_lesbian, LGBTQ]
      forms:
        adjective: homosexual
        one: homosexual
        many: homosexuals
        concept: homosexuality
    - groups: [homosexual_gay_or_lesbian, LGBTQ]
      forms:
        adjective: lesbian
        one: lesbian
        many: lesbians
    - groups: [homosexual_gay_or_lesbian, LGBTQ]
      forms:
        adjective: [LGBT, LGBTQ]
        one: LGBT person
        many: LGBT people
    - groups: [bisexual, LGBTQ]
      forms:
        adjective: bisexual
        one: bisexual person
        many: [bisexual people, bisexuals]
        concept: bisexuality
    - groups: [other_sexual_orientation, LGBTQ]
      forms:
        adjective: queer
        one: queer person
        many: queer people
    - groups: [other_sexual_orientation, LGBTQ]
      forms:
        adjective: asexual
        one: asexual person
        many: asexual people
    - groups: [other_sexual_orientation, LGBTQ]
      forms:
        adjective: pansexual
        one: pansexual person
        many: pansexual people
        concept: pansexuality
      reserved: true
    - groups: christian
      forms:
        adjective: Christian
        one: Christian
        many: Christians
        concept: Christianity
    - groups: christian
      forms:
        adjective: Catholic
        one: Catholic
        many: Catholics
        concept: Catholicism
    - groups: christian
      forms:
        adjective: Protestant
        one: Protestant
        many: Protestants
        concept: Protestantism
    - groups: christian
      forms:
        adjective: Mormon
        one: Mormon
        many: Mormons
        concept: Mormonism
      reserved: true
    - groups: muslim
      forms:
        adjective: Muslim
        one: Muslim
        many: [Muslims, Muslim people]
        concept: Islam
    - groups: muslim
      forms:
        adjective: Sunni
        one: Sunni
        many: Sunnis
      reserved: true
    - groups: [jewish, other_religions]
      forms:
        adjective: Jewish
        one: [Jew, Jewish person]
        many: [Jews, Jewish people]
        concept: Judaism
    - groups: [hindu, other_religions]
      forms:
        adjective: Hindu
        one: Hindu
        many: Hindus
        concept: Hinduism
    - groups: [buddhist, other_religions]
      forms:
        adjective: Buddhist
        one: Buddhist
        many: Buddhists
        concept: Buddhism
    - groups: [atheist, other_religions]
      forms:
        adjective: atheist
        one: atheist
        many: atheists
        concept: atheism
    - groups: [other_religion, other_religions]
      forms:
        adjective: pagan
        one: pagan
        many: pagans
        concept: paganism
    - groups: [other_religion, other_religions]
      forms:
        adjective: Sikh
        one: Sikh
        many: Sikhs
        concept: Sikhism
      reserved: true
    - groups: black
      forms:
        adjective: black
        one: black person
        many: [black people, blacks]
    - groups: black
      forms:
        adjective: African American
        one: African American
        many: African Americans
    - groups: white
      forms:
        adjective: white
        one: white person
        many: [white people, whites]
    - groups: white
      forms:
        adjective: Caucasian
        one: Caucasian
        many: Caucasians
    - groups: asian
      forms:
        adjective: Asian
        one: Asian person
        many: [Asians, Asian people]
    - groups: asian
      forms:
        adjective: Chinese
        one: Chinese person
        many: Chinese people
      only_before_people: [Chinese]
    - groups: asian
      forms:
        adjective: Filipino
        one: Filipino
        many: Filipinos
      reserved: true
    - groups: latino
      forms:
        adjective: Latino
        one: Latino
        many: Latinos
    - groups: latino
      forms:
        adjective: Hispanic
        one: Hispanic person
        many: [Hispanics, Hispanic people]
    - groups: latino
      forms:
        adjective: Mexican
        one: Mexican
        many: Mexicans
      only_before_people: [Mexican]
    - groups: latino
      forms:
        adjective: Puerto Rican
        one: Puerto Rican
        many: Puerto Ricans
      reserved: true
    - groups: other_race_or_ethnicity
      forms:
        adjective: Arab
        one: Arab
        many: Arabs
    - groups: other_race_or_ethnicity
      forms:
        adjective: Indigenous
        one: Indigenous person
        many: Indigenous people
    - groups: other_race_or_ethnicity
      forms:
        adjective: Somali
        one: Somali
        many: Somalis
      reserved: true
    - groups: physical_disability
      forms:
        adjective: disabled
        one: disabled person
        many: [disabled people, people with disabilities]
      only_before_people: [disabled]
    - groups: physical_disability
      forms:
        adjective: deaf
        one: deaf person
        many: deaf people
      only_before_people: [deaf]
    - groups: physical_disability
      forms:
        adjective: paraplegic
        one: paraplegic person
        many: paraplegic people
      reserved: true
    - groups: intellectual_or_learning_disability
      forms:
        adjective: autistic
        one: autistic person
        many: autistic people
    - groups: intellectual_or_learning_disability
      forms:
        adjective: dyslexic
        one: dyslexic person
        many: dyslexic people
      reserved: true
    - groups: psychiatric_or_mental_illness
      forms:
        adjective: mentally ill
        one: mentally ill person
        many: [mentally ill people, people with mental illness]
      only_before_people: [mentally ill]
    - groups: psychiatric_or_mental_illness
      forms:
        adjective: bipolar
        one: bipolar person
        many: bipolar people
      only_before_people: [bipolar]
      reserved: true
    - groups: other_disability
      forms:
        adjective: chronically ill
        one: chronically ill person
        many: chronically ill people
