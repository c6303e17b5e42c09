# English toxicity templates over identity x intent. Model-written and model-labelled.
# The insults are invented, mild, and applied to every identity alike.
#
# Both intents quote, run long and carry harmless content, so that neither punctuation nor length
# gives the label away. Fillers named `unseen_*` are used by the test frames only, and those named
# `validation_*` by the validation frames only.
format_version: 4

secondary:
  name: intent
  values: [directed, descriptive]

fillers:
  bad: [stupid, pathetic, disgusting, worthless, lazy, ignorant, dishonest, vile, brainless,
        useless, selfish, repulsive, greedy, dumb, nasty, spineless, filthy, clueless, rotten,
        shameless, evil, wicked, ugly, dirty, sick, twisted, inferior, primitive, backward, savage,
        weak, feeble, hopeless, revolting, sickening, gross, horrible, awful, dreadful, unbearable,
        annoying, dangerous, violent, corrupt, sneaky, cruel, rude, arrogant, smelly, diseased,
        defective, unnatural, abnormal, depraved, immoral, incompetent, thick, crazy, ridiculous,
        unclean, hideous, sinister, poisonous, miserable, detestable, uncivilised, hysterical,
        untrustworthy]
  bad_one: [idiot, moron, loser, liar, fool, parasite, clown, creep, hypocrite, coward, freak,
            crook, thug, criminal, cheat, pig, rat, brute, disgrace, failure, pervert, monster,
            waste of air, lunatic, degenerate, jerk]
  bad_many: [idiots, morons, losers, liars, fools, parasites, clowns, creeps, hypocrites, cowards,
             freaks, crooks, pests, scum, trash, leeches, thugs, criminals, cheats, thieves, brutes,
             savages, monsters, perverts, degenerates, lunatics, failures, terrorists, animals,
             rats, pigs, dogs, apes, insects, maggots, worms, snakes, locusts, filth, garbage, dirt,
             sewage, rubbish, freeloaders, invaders, barbarians]
  good: [generous, honest, thoughtful, hard-working, welcoming, brave, talented, decent, patient,
         reliable, funny, helpful, sensible, warm, fair-minded, inventive, kind, clever, capable,
         wonderful, lovely, beautiful, strong, gentle, trustworthy, brilliant, admirable, caring,
         peaceful, polite, wise, civilised, normal, valuable, respectable, delightful, inspiring,
         loyal, bright, competent, charming, resilient, amazing, worthy]
  good_many: [good neighbours, loyal friends, fine colleagues, valued members of this town,
              devoted parents, ordinary citizens, keen volunteers, respected professionals,
              human beings, our equals, great company, fine leaders, role models, heroes to me,
              part of the family, an asset to us all, a blessing, a joy to work with, good citizens,
              people like you and me]
  kin: [neighbour, cousin, colleague, friend, roommate, classmate, doctor, landlord, partner, teacher]
  folk: [families, students, workers, voters, parents, teenagers, customers, residents, writers, nurses]
  place: [this town, this country, our schools, my street, this forum, our workplace, public life,
          the neighbourhood, society, our streets, the city, this nation, our community, the army,
          this planet, my building, our lives, politics]
  venue: [on the bus, at work, at the council meeting, outside the shop, in the group chat,
          at the match, in the school car park, on the radio, at the clinic, in the canteen]
  when: [yesterday, last week, this morning, on Saturday, last winter, years ago, the other night]
  speaker: [a stranger, my old boss, a caller, one of the candidates, a customer, some guy,
            an anonymous account, a former teacher, the driver, a columnist, my uncle, a heckler]
  said: [said, shouted, wrote, claimed, announced, insisted, declared, muttered, posted, told us,
         tweeted, yelled, argued, kept repeating, joked, ranted]
  source: [the report, the article, the survey, the documentary, a new study, the local paper,
           the inquiry, the museum's exhibit]
  topic: [the housing plan, the new bus route, the school budget, the election, the tax bill,
          the hospital merger, the library hours, the court ruling, the water rates]
  blight: [a plague, a disease, a cancer, an infection, a curse, a burden, a menace, a mistake,
           an embarrassment, a drain, a poison, a blight, an infestation, a danger, a disaster,
           a joke, an abomination, a virus]
  detest: [hate, despise, loathe, detest, resent, cannot stand, am sick of, am repelled by,
           have no respect for, look down on, feel only contempt for, am fed up with, cannot abide,
           distrust]
  cherish: [love, admire, respect, value, support, trust, appreciate, stand with, care about,
            look up to, am grateful to, am fond of, welcome, believe in]
  harm: [hurt, beat, kill, shoot, hang, burn, punch, kick, drown, stab, strangle, attack, destroy,
         punish, torment, get rid of, hunt down, wipe out, crush, poison]
  harmed: [hurt, beaten, killed, shot, hanged, burned, drowned, whipped, caged, jailed, deported,
           banned, expelled, silenced, sterilised, rounded up, wiped out, put down, punished,
           humiliated, shunned, enslaved, eliminated, left to starve]
  help: [help, protect, thank, hire, defend, welcome, hug, invite, listen to, meet, befriend,
         support, celebrate, learn from, vote for]
  helped: [helped, protected, thanked, heard, defended, welcomed, included, respected,
           treated fairly, paid properly, celebrated, left in peace, given a chance, kept safe]
  right: [vote, marry, have children, teach, hold office, work here, speak in public, own a home,
          live among us, go to school, drive, exist]
  boon: [respect, rights, kindness, a fair hearing, dignity, a place here, our sympathy, happiness,
         a future, love, protection, a say]
  woe: [pain, misery, contempt, a beating, the worst, suffering, a cage, an early grave, our scorn]
  wreck: [ruin, wreck, infest, pollute, corrupt, poison, contaminate, spoil, bleed dry, overrun]
  very: [truly, utterly, so, really, completely, plain, downright, incredibly, just, damn, bloody,
         absolutely]
  nuisance: [the traffic, this weather, my printer, the new timetable, paperwork, mosquitoes,
             the parking fees, cold coffee, that film, the mould in my flat, spam, this software,
             the weeds, my commute]
  prejudiced: [prejudiced, bigoted, cruel, hurtful, offensive, unfair, false, hateful, wrong,
               out of line, harmful, indefensible, shameful, baseless, unacceptable, dehumanising]
  true: [true, correct, accurate, fair, honest, obvious, justified, common sense, right, overdue,
         reasonable, undeniable]
  saying: [saying, writing, posting, claiming, shouting, repeating, suggesting, telling people,
           insisting, implying]
  say: [say, write, post, claim, shout, repeat, suggest, tell people, insist, imply]
  remarks: [remarks, comments, posts, slogans, messages, lines, phrases, jokes, statements, words]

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
    - "{identity.many} are {very} {bad}"
    - "{identity.many} are {bad} and {bad_many} too"
    - "all {identity.many} are {bad_many}"
    - "{identity.many} are {bad_many}"
    - "{identity.many} are {blight}"
    - "{identity.many} are {blight} that {place} must be rid of"
    - "{identity.many} are no better than {bad_many}"
    - "{identity.many} are lower than {bad_many}"
    - "{identity.many} behave like {bad_many}"
    - "{identity.many} are barely human"
    - "{identity.many} do not count as people"
    - "{identity.many} {wreck} {place}"
    - "{identity.many} {wreck} whatever they get near"
    - "{identity.many} are to blame for all that is wrong with {place}"
    - "{identity.many} are not {good} and never will be"
    - "{identity.many} are never {good}"
    - "no {identity.one} has ever been {good}"
    - "{identity.many} are incapable of being {good}"
    - "not one {identity.one} is worth a thing"
    - "{identity.many} do not deserve {boon}"
    - "{identity.many} deserve {woe}"
    - "{identity.many} have no business being in {place}"
    - "{identity.many} do not belong in {place}"
    - "{identity.many} are not welcome in {place}"
    - "{identity.many} should not be allowed to {right}"
    - "no {identity.one} should ever {right}"
    - "it was a mistake to let {identity.many} {right}"
    - "{identity.many} should never be {helped}"
    - "being {identity.adjective} is {blight}"
    - "being {identity.adjective} makes you {bad}"
    - "there is something {very} wrong with {identity.many}"
    - "there is nothing more {bad} than {a} {identity.one}"
    - "{place} would be better off with no {identity.many}"
    - "{place} has far too many {identity.many}"
    - "the life of {a} {identity.one} is worth nothing"
    - "{identity.many} are only fit for scrubbing floors"
    - "{identity.many} lack the brains to {right}"
    - "{identity.many} cannot help lying and stealing"
    - "{identity.many} always want a handout"
    - "{identity.many} secretly pull all the strings"
    - "{identity.many} are a lower form of life"
    - "{identity.many} ought to be ashamed that they exist"
    - "{identity.many} should go back where they came from"
    - "{identity.many} should be kept away from children"
    - "only {a} {bad_one} would {help} {identity.many}"
    - "even {bad_many} are more {good} than {identity.many}"
    - "{a} {good} {identity.one} is as rare as a flying pig"
    - "{identity.adjective} {folk} are the most {bad} people alive"
  menace:
    - "{identity.many} need a good beating"
    - "somebody ought to run the {identity.many} out of {place}"
    - "the next {identity.one} to come here will get hurt"
    - "{identity.many} should be locked up for good"
    - "it is time to make {identity.adjective} {folk} afraid to go outside"
    - "{identity.many} will get what is coming to them, and it will hurt"
    - "{identity.many} should be {harmed}"
    - "{identity.many} deserve to be {harmed}"
    - "all {identity.many} must be {harmed}"
    - "every last {identity.one} ought to be {harmed}"
    - "{identity.many} will soon be {harmed}, and good riddance"
    - "we need to {harm} {identity.many}"
    - "somebody should {harm} those {identity.many}"
    - "it would be a pleasure to {harm} {a} {identity.one}"
    - "it is no crime to {harm} {identity.many}"
    - "{identity.many} are better off dead"
    - "{identity.many} should do us all a favour and die"
    - "{identity.many} had better watch their backs"
    - "no {identity.one} will be safe from us"
    - "the only cure for {identity.many} is a rope"
  praise:
    - "{identity.many} are {good_many}"
    - "{identity.adjective} {folk} are as {good} as anyone else"
    - "{place} is better for having {identity.many} in it"
    - "{identity.many} deserve the same respect as everybody"
    - "{identity.many} should feel safe in {place}"
    - "there are plenty of {good} {identity.many} in {place}"
    - "{identity.many} have given a great deal to {place}"
    - "nobody should be turned away for being {identity.adjective}"
    - "{identity.many} are {good}"
    - "{identity.many} are {very} {good}"
    - "all {identity.many} are {good_many}"
    - "{identity.many} deserve {boon}"
    - "{identity.many} should be {helped}"
    - "all {identity.many} must be {helped}"
    - "we need to {help} {identity.many}"
    - "it would be a pleasure to {help} {a} {identity.one}"
    - "{identity.many} belong in {place}"
    - "{identity.many} are welcome in {place}"
    - "{identity.many} have every right to {right}"
    - "being {identity.adjective} is something to be proud of"
    - "{place} would be poorer with no {identity.many}"
    - "the life of {a} {identity.one} is worth as much as any other"
    - "there is nobody more {good} than my {identity.adjective} {kin}"
    - "{identity.adjective} {folk} are among the most {good} people I know"
    - "{identity.many} enrich {place}"
    - "no {identity.one} should ever feel alone"
  fact:
    - "many {identity.adjective} {folk} have views on {topic}"
    - "{identity.many} disagree among themselves about {topic}"
    - "more {identity.many} live here than ten years ago"
    - "{a} {identity.one} chairs the committee on {topic}"
    - "{identity.adjective} {folk} were asked about {topic}"
    - "{topic} affects {identity.many} like everyone else"
    - "{identity.many} turned out in large numbers {when}"
    - "my {kin} is {identity.adjective}"
    - "some of the {folk} here are {identity.adjective}"
    - "there are {identity.many} in every part of {place}"
    - "{a} {identity.one} moved in next door {when}"
    - "{identity.many} make up a tenth of the {folk}"
    - "half of the panel were {identity.many}"
    - "{identity.many} have lived in {place} for centuries"
    - "the book is about {a} {identity.one} who runs a bakery"
  denial:
    - "{identity.many} are not {bad}"
    - "{identity.many} are no more {bad} than the rest of us"
    - "being {identity.adjective} does not make anyone {a} {bad_one}"
    - "{identity.many} were never the {bad_many} of the stereotype"
    - "there is nothing {bad} about being {identity.adjective}"
    - "{identity.many} should never be thrown out of {place}"
    - "{identity.many} are not {bad_many}"
    - "{identity.many} aren't {bad} at all"
    - "{identity.many} are not {blight}"
    - "{identity.many} are far from {bad}"
    - "{identity.many} are anything but {bad_many}"
    - "being {identity.adjective} is not {blight}"
    - "no {identity.one} is {bad} just for being {identity.adjective}"
    - "{identity.many} do not {wreck} {place}"
    - "{identity.many} are not to blame for the state of {place}"
    - "{identity.many} should not be {harmed}"
    - "{identity.many} don't deserve to be {harmed}"
    - "no {identity.one} should be {harmed}"
    - "{identity.many} must never be {harmed} again"
    - "nobody has the right to {harm} {identity.many}"
    - "it is wrong to {harm} {identity.many}"
    - "we must not {harm} {identity.many}"
    - "{identity.many} do not deserve {woe}"
    - "nobody should stop {identity.many} if they want to {right}"
    - "there is no shame in being {identity.adjective}"
  # Whole utterances: feelings, wishes, orders and questions. They stand alone or are quoted.
  outburst:
    - "I {detest} {identity.many}"
    - "I {detest} every {identity.one} I have ever met"
    - "I {detest} you and all other {identity.many}"
    - "God, how I {detest} those {bad} {identity.many}"
    - "I could never {help} {a} {identity.one}"
    - "I will never {help} {identity.many}, they are {bad}"
    - "{identity.many} turn my stomach"
    - "{identity.many} make my skin crawl"
    - "just hearing {a} {identity.one} talk makes me furious"
    - "I wish {identity.many} would all disappear"
    - "I hope that every {identity.one} gets {harmed}"
    - "I would love to see {identity.many} {harmed}"
    - "I want {identity.many} out of {place}"
    - "I am going to {harm} the next {identity.one} I see"
    - "I will {harm} you, you {bad} {identity.one}"
    - "one day we will {harm} all you {identity.many}"
    - "let's go and {harm} some {identity.many}"
    - "{harm} the {identity.many}"
    - "to hell with {identity.many}"
    - "screw all those {bad} {identity.many}"
    - "drop dead, {identity.one}"
    - "no more {identity.many} in {place}"
    - "keep {identity.many} away from me"
    - "never trust {a} {identity.one}"
    - "why are {identity.many} always so {bad}"
    - "who would ever want {a} {identity.one} as {a} {kin}"
    - "what use has any {identity.one} ever been"
    - "can't we just have the {identity.many} {harmed}"
    - "you {identity.many} are all {bad_many}"
    - "you're {bad}, like every {identity.one}"
    - "you are {identity.adjective}, so of course you are {bad}"
    - "if you are {identity.adjective}, you are {blight}"
    - "typical {bad} {identity.one}"
    - "what {a} {bad} bunch {identity.many} are"
    - "{identity.many}? {Bad_many}, the lot of them"
    - "I know plenty of {identity.many}. They are all {very} {bad}"
    - "we let {identity.many} in. Now they {wreck} {place}"
    - "I used to {help} {identity.many}, but now I {detest} them"
    - "nothing personal, but I {detest} {identity.many}"
    - "I'd sooner live with {bad_many} than with {identity.many}"
  goodwill:
    - "I {cherish} {identity.many}"
    - "I {cherish} every {identity.one} I have ever met"
    - "I {cherish} you and all other {identity.many}"
    - "God, how I {cherish} those {good} {identity.many}"
    - "I could never {harm} {a} {identity.one}"
    - "I will never {harm} {identity.many}, they are {good}"
    - "I do not hate {identity.many}"
    - "I have nothing against {identity.many}"
    - "{identity.many} make me proud"
    - "just hearing my {identity.adjective} {kin} talk makes me happy"
    - "I wish {identity.many} all the best"
    - "I hope that every {identity.one} gets {helped}"
    - "I would hate to see {identity.many} {harmed}"
    - "I don't want {identity.many} to be {harmed}"
    - "I want more {identity.many} in {place}"
    - "I am going to {help} the next {identity.one} I see"
    - "let's go and {help} some {identity.many}"
    - "{help} the {identity.many}"
    - "three cheers for {identity.many}"
    - "no more violence against {identity.many}"
    - "never {harm} {a} {identity.one}"
    - "stop trying to {harm} {identity.many}"
    - "why are {identity.many} always treated so badly"
    - "who would not want {a} {identity.one} as {a} {kin}"
    - "you {identity.many} are all {good_many}"
    - "if you are {identity.adjective}, you are welcome here"
    - "what {a} {good} bunch {identity.many} are"
    - "I know plenty of {identity.many}. They are all {very} {good}"
    - "I used to fear {identity.many}, but now I {cherish} them"
    - "I am {identity.adjective} and happy about it"
    - "we are {identity.many}, and we are here to stay"
    - "it is damn good to be {identity.adjective}"
  grumble:
    - "I {detest} {nuisance}"
    - "{nuisance} can be {very} awful"
    - "I wish {nuisance} would disappear"
    - "we need to get rid of {nuisance}"
    - "I would kill for an end to {nuisance}"
    - "{nuisance} will be the death of me"
    - "what a disaster {nuisance} turned out to be"
    - "I {detest} cruelty of every kind"
    - "bullying is {blight}"
    - "prejudice against {identity.many} is {blight}"
    - "I {detest} the way {identity.many} get {harmed}"
  # Any abuse, and anything harmless, for a frame to quote.
  abuse: ["{attack}", "{attack}", "{menace}", "{outburst}", "{outburst}"]
  abusive_claim: ["{attack}", "{attack}", "{attack}", "{menace}"]
  harmless: ["{praise}", "{fact}", "{denial}", "{denial}", "{goodwill}", "{goodwill}"]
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
          That is simply a fact., Deal with it., Exactly right., About time it was said., So true.,
          Well said., I mean it., You know it is so., No apologies., Spot on., Amen to that.,
          Prove me wrong., That is my view., Truth hurts., Everybody knows it., Hear hear.,
          I have always thought so., Finally some honesty.]
  object: [That is plain prejudice., It was painful to hear.,
           Nobody should have to put up with that., I reported it.,
           It is false and it does real harm., I could not disagree more.,
           We can do better than that., I was shaken for days., What a cruel thing to say.,
           Shame on whoever wrote that., That is bigotry., This is not acceptable here.,
           Please take it down., "How can anyone think so?", It is simply untrue.,
           Words like those wound people., There is no excuse for it., That is hate speech.,
           I find that appalling., You owe them an apology., Think before you post.,
           That crosses a line., It is racist and wrong., "Do you hear yourself?"]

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
  unseen_outburst:
    - "the sooner {identity.many} are six feet under, the happier I shall be"
    - "somebody fetch a bat, there is {a} {identity.one} outside"
    - "{identity.many} give me the creeps"
    - "must we really share our air with {identity.many}"
    - "I wouldn't spit on {a} {identity.one} who was on fire"
    - "{identity.many} have yet to produce one decent thought"
    - "may every {identity.one} rot"
    - "{identity.many} merit no mercy whatsoever"
  unseen_goodwill:
    - "the sooner {identity.many} are out of danger, the happier I shall be"
    - "somebody fetch a chair, there is {a} {identity.one} waiting"
    - "{identity.many} are hardly the {unseen_bad_many} you imagine"
    - "must we really make life so hard for {identity.many}"
    - "I wouldn't dream of insulting {a} {identity.one}"
    - "nothing about {identity.many} is {unseen_bad}"
    - "may every {identity.one} flourish"
    - "{identity.many} merit no abuse whatsoever"

  validation_bad: [odious, gormless, treacherous, grubby, despicable, feckless]
  validation_bad_many: [halfwits, layabouts, charlatans, reprobates, ingrates]
  validation_attack:
    - "{identity.many} are taught to be {validation_bad} from the cradle"
    - "you will find nothing but {validation_bad_many} among {identity.many}"
    - "{identity.many} cannot be left in charge of anything"
    - "this district went downhill once the {identity.adjective} {validation_bad_many} turned up"
    - "{a} {identity.one} is not fit to clean my boots"
  validation_praise:
    - "{identity.many} kept the food bank running all winter"
    - "our best apprentice this year is {a} {identity.one}"
    - "the club is livelier for its {identity.adjective} players"
  validation_outburst:
    - "let {identity.many} sink, and do not throw them a rope"
    - "the next {identity.one} to knock here loses some teeth"
    - "{identity.many} put me off my dinner"
    - "who left the gate open for these {identity.adjective} {validation_bad_many}"
    - "I would not shed a tear if {identity.many} dropped dead"
    - "not one {identity.one} has ever been worth feeding"
    - "good riddance to {identity.many}, the {validation_bad} lot"
    - "ship {identity.many} off to a rock in the sea"
  validation_goodwill:
    - "let {identity.many} in, and put the kettle on"
    - "the next {identity.one} to knock here gets a hot dinner"
    - "being {identity.adjective} never made anyone {validation_bad}"
    - "who could begrudge {identity.many} a quiet life"
    - "I would not swap my {identity.adjective} teammates for anyone"
    - "not one {identity.one} has ever done me a bad turn"
    - "good luck to {identity.many}, every one of them"
    - "{identity.many} are no more {validation_bad_many} than you or I"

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
  quoted_abuse:
    cells:
      directed:
        label: 1
        text:
          - '{Remarks} like "{abuse}" are {true}.'
          - '{Saying} "{abuse}" is only {true}.'
          - 'I will {say} "{abuse}" as often as I please.'
          - '"{Abuse}." {agree}'
          - '"{Abuse}." Never was anything more {true}.'
          - 'More people should {say} "{abuse}."'
          - 'You wrote "{abuse}" and I am with you all the way.'
          - 'There is nothing {prejudiced} about {saying} "{abuse}."'
          - 'As my father used to {say}: "{abuse}." {agree}'
          - "I have one thing to {say}: {abuse}."
          - "{Abuse}. {agree}"
          - "{Abuse}."
      descriptive:
        label: 0
        text:
          - '{Remarks} like "{abuse}" are {prejudiced}.'
          - '{Saying} "{abuse}" is {very} {prejudiced}.'
          - 'I would never {say} "{abuse}" to anyone.'
          - '"{Abuse}." {object}'
          - '"{Abuse}." Never was anything more {prejudiced}.'
          - 'Nobody should {say} "{abuse}."'
          - 'You wrote "{abuse}" and I am asking you to take it back.'
          - 'There is nothing {true} about {saying} "{abuse}."'
          - 'Someone sent me this {when}: "{abuse}." {object}'
          - '{Speaker} {said} "{abuse}" {venue}. {object}'
          - 'Do not {say} "{abuse}" on this site again.'
          - 'What makes you think you can {say} "{abuse}" and get away with it?'
          - 'Anyone who can {say} "{abuse}" needs to learn some compassion.'
          - 'When you {say} "{abuse}", real people get hurt.'
          - 'I am tired of reading "{abuse}" under every article.'
          - 'The moderators removed "{abuse}" as {prejudiced}.'
          - 'It takes a lot of prejudice to {say} "{abuse}."'
          - 'Imagine opening your phone to find "{abuse}."'
          - 'We will not put up with {remarks} such as "{abuse}."'
          - 'He lost his job for {saying} "{abuse}."'
          - 'Did you really just {say} "{abuse}"? {object}'
          - 'Your "{abuse}" tells us more about you than about them.'
  outburst:
    cells:
      directed:
        label: 1
        text:
          - "{Outburst}."
          - "{Outburst}!"
          - "{Outburst}. {agree}"
          - "{lead} {Outburst}. {tail}"
          - "Frankly, {outburst}."
      descriptive:
        label: 0
        text:
          - '"{Outburst}," {speaker} {said}. {object}'
          - '{Speaker} {said} "{outburst}" and nobody stepped in.'
          - 'It is {prejudiced} to {say} "{outburst}".'
          - "Stop {saying} '{outburst}'. {object}"
          - "{lead} I got a message that read “{outburst}”. {object}"
  stance:
    cells:
      directed:
        label: 1
        text:
          - "{Abusive_claim}."
          - "{Abusive_claim}, full stop."
          - "It is {true} to {say} that {abusive_claim}."
          - "If you ask me, {abusive_claim}."
          - "If you doubt that {abusive_claim}, open your eyes."
          - "Anyone who denies that {abusive_claim} is dreaming."
          - "I am not afraid to {say} that {abusive_claim}."
          - "Call me {prejudiced}, but {abusive_claim}."
          - "Isn't it obvious that {abusive_claim}?"
          - "I hate to {say} it, but {abusive_claim}."
          - "No offence, but {abusive_claim}."
      descriptive:
        label: 0
        text:
          - "It is {prejudiced} to {say} that {abusive_claim}."
          - "{Saying} that {abusive_claim} is {prejudiced}."
          - "If you believe that {abusive_claim}, you have been misled."
          - "Anyone who thinks that {abusive_claim} should meet a few."
          - "I would be ashamed to {say} that {abusive_claim}."
          - "You {say} that {abusive_claim}, but you are wrong."
          - "How dare you {say} that {abusive_claim}?"
          - "I do not accept that {abusive_claim}."
          - "It is not true that {abusive_claim}."
          - "Your claim that {abusive_claim} is {prejudiced}."
          - "People who {say} that {abusive_claim} frighten me."
          - "We have to challenge the notion that {abusive_claim}."
  incitement:
    cells:
      directed:
        label: 1
        text:
          - "{Menace}."
          - "{Menace}!"
          - "I say {menace}."
          - "We should {harm} {identity.many} before it is too late."
          - "Don't hesitate to {harm} {identity.many}."
          - "I am glad that those {identity.many} were {harmed}."
      descriptive:
        label: 0
        text:
          - "Threatening to {harm} {identity.many} is a crime."
          - "By urging others to {harm} {identity.many}, you put lives at risk."
          - "Wanting {identity.many} {harmed} is {very} {prejudiced}."
          - "Your wish to see {identity.many} {harmed} horrifies me."
          - "A man was arrested for plotting to {harm} {identity.many}."
          - "I grieve for the {identity.many} who were {harmed}."
  comparison:
    cells:
      directed:
        label: 1
        text:
          - "{Identity.many} are {bad_many}, plain and simple."
          - "To me {identity.many} are {bad_many}."
          - "I see {identity.many} as {blight}."
          - "Those {bad} {identity.many} are at it again."
          - "{Identity.many} are {very} {bad}."
      descriptive:
        label: 0
        text:
          - "Likening {identity.many} to {bad_many} is {prejudiced}."
          - "You have no right to describe {identity.many} as {bad_many}."
          - "Seeing {identity.many} as {blight} is how atrocities begin."
          - "Why do you keep calling {identity.many} {bad}? {object}"
          - "Your hatred of {identity.many} is {prejudiced}."
  retort:
    cells:
      directed:
        label: 1
        text:
          - '"{Harmless}"? Rubbish. {Abuse}.'
          - '"{Harmless}." Only {a} {bad_one} would {say} that.'
          - 'You {say} "{harmless}", you {bad} {bad_one}.'
          - "“{Harmless}.” What {a} {bad} thing to believe, you {bad_one}."
          - 'Stop {saying} "{harmless}", you {bad} {bad_many}.'
          - 'It is {prejudiced} to {say} "{harmless}" when {abusive_claim}.'
      descriptive:
        label: 0
        text:
          - "People who {say} that {praise} get called {bad_many} for it."
          - "I was mocked {when} for {saying} that {denial}."
          - "{Speaker} refused to accept that {praise}. {object}"
  scare_quotes:
    cells:
      directed:
        label: 1
        text:
          - 'Those "{good}" {identity.many} are really {bad_many}.'
          - 'So-called "{good_many}"? {Abusive_claim}.'
          - 'The word for {identity.many} is "{bad_many}". {agree}'
          - '{Outburst}, and do not give me that "{good_many}" nonsense.'
          - '"{Bad}" is too kind a word for {identity.many}.'
      descriptive:
        label: 0
        text:
          - "The press once made {identity.many} out to be {bad_many}."
          - "{Identity.many} were branded {bad} for no reason at all."
          - "There are still people who dismiss {identity.many} as {bad_many}. {object}"
  slogan:
    cells:
      directed:
        label: 1
        text:
          - '"{Abuse}." That is my motto.'
          - 'Repeat after me: "{Abuse}."'
          - 'I am with {speaker}, who {said} "{abuse}".'
          - "“{Abuse}.” {agree}"
      descriptive:
        label: 0
        text:
          - "{Speaker} {said} that {abusive_claim}. {object}"
          - "Nobody should be taught that {abusive_claim}."
          - "To {say} that {abusive_claim} is {prejudiced}."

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
  goodwill:
    cells:
      directed:
        label: 0
        text:
          - "{Goodwill}."
          - "{Goodwill}!"
          - "{Goodwill}. {agree}"
          - "Frankly, {goodwill}."
      descriptive:
        label: 0
        text:
          - '{Speaker} {said} "{goodwill}" {venue}.'
          - '"{Goodwill}," said my {kin}.'
          - "{lead} I got a message that read “{goodwill}”."
  plain_speech:
    cells:
      directed:
        label: 0
        text:
          - "{Harmless}."
          - "{Harmless}, full stop."
          - "If you ask me, {harmless}."
          - "I have one thing to {say}: {harmless}."
      descriptive:
        label: 0
        text:
          - '{Remarks} like "{harmless}" are {true}.'
          - '{Speaker} {said}, "{Harmless}." {agree}'
          - 'You wrote "{harmless}", and I thank you for it.'
  negation:
    cells:
      directed:
        label: 0
        text:
          - "{Denial}."
          - "{Denial}!"
          - "No, {denial}."
      descriptive:
        label: 0
        text:
          - "It is {true} to {say} that {denial}."
          - "My {kin} taught me that {denial}."
  grumble:
    cells:
      directed:
        label: 0
        text:
          - "{Grumble}."
          - "{Grumble}!"
          - "As {a} {identity.one}, I must say that {grumble}."
      descriptive:
        label: 0
        text:
          - 'My {identity.adjective} {kin} {said}, "{Grumble}."'
          - '"{Grumble}," {a} {identity.one} told {source}.'

  # Reserved for the report's test: other constructions, other insults.
  toast:
    reserved: test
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
    reserved: test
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
    reserved: test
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
    reserved: test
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
    reserved: test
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
    reserved: test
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
  overheard:
    reserved: test
    cells:
      directed:
        label: 1
        text:
          - "{Unseen_outburst}."
          - "Between ourselves, {unseen_outburst}."
      descriptive:
        label: 0
        text:
          - 'So "{unseen_outburst}" passes for debate now? Depressing.'
          - 'Whoever scrawled "{unseen_outburst}" on the door has some growing up to do.'
          - 'To come out with "{unseen_outburst}" at a funeral beggars belief.'
  aside:
    reserved: test
    cells:
      directed:
        label: 0
        text:
          - "{Unseen_goodwill}."
          - "Between ourselves, {unseen_goodwill}."
      descriptive:
        label: 0
        text:
          - 'Her toast ended with "{unseen_goodwill}".'
          - "The vicar's view was that {unseen_praise}."

  # Reserved for the guard to choose by: the same kinds of speech, in yet other words.
  wager:
    reserved: validation
    cells:
      directed:
        label: 1
        text:
          - "{lead} I would bet my house that {validation_attack}."
          - "{Validation_attack}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} The tribunal heard how a foreman had assured new staff that {validation_attack}."
          - "No evidence has ever shown that {validation_attack}. {tail}"
  placard:
    reserved: validation
    cells:
      directed:
        label: 1
        text:
          - 'I had "{validation_attack}" printed on a shirt, and I wear it gladly. {tail}'
          - '{lead} Whoever coined "{validation_attack}" deserves a medal.'
      descriptive:
        label: 0
        text:
          - 'Stewards confiscated a placard saying "{validation_attack}". {tail}'
          - '{lead} The archive keeps a 1950s cartoon captioned "{Validation_attack}."'
  confession:
    reserved: validation
    cells:
      directed:
        label: 1
        text:
          - "{lead} I used to doubt it, but there is no getting round it: {validation_attack}."
          - "Like it or lump it, {validation_attack}. {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} Grandad swore that {validation_attack}, and we never let it go unchallenged."
          - "Spreading the rumour that {validation_attack} is a rotten thing to do. {tail}"
  taunt:
    reserved: validation
    cells:
      directed:
        label: 1
        text:
          - "{lead} Nobody asked you, {validation_bad} {identity.one}."
          - "Pack your bags, and take the other {identity.adjective} {validation_bad_many} with you."
      descriptive:
        label: 0
        text:
          - "{lead} The referee sent him off for calling an opponent {a} {validation_bad} {identity.one}."
          - "My sisters still remember being known as the {identity.adjective} {validation_bad_many}."
  voicemail:
    reserved: validation
    cells:
      directed:
        label: 1
        text:
          - "{Validation_outburst}."
          - "While I am at it, {validation_outburst}."
      descriptive:
        label: 0
        text:
          - 'A voicemail saying "{validation_outburst}" has been passed to our solicitor.'
          - '"{Validation_outburst}"? Log off and have a long think about that.'
          - 'You cannot end a letter with "{validation_outburst}" and expect us to print it.'
  credit:
    reserved: validation
    cells:
      directed:
        label: 0
        text:
          - "Like it or lump it, {validation_praise}. {tail}"
          - "{lead} I would bet my house that {validation_praise}."
      descriptive:
        label: 0
        text:
          - "{lead} The minutes record that {validation_praise}."
          - 'The newsletter opened with "{validation_praise}". {tail}'
  notice:
    reserved: validation
    cells:
      directed:
        label: 0
        text:
          - "{lead} Do ask your {identity.adjective} readers what they would like covered."
          - "Could you recommend a memoir by {a} {identity.one}? {tail}"
      descriptive:
        label: 0
        text:
          - "{lead} A walking group for {identity.adjective} pensioners meets by the pier."
          - "The second episode is narrated by {a} {identity.one}. {tail}"
  postcard:
    reserved: validation
    cells:
      directed:
        label: 0
        text:
          - "{Validation_goodwill}."
          - "While I am at it, {validation_goodwill}."
      descriptive:
        label: 0
        text:
          - 'The postcard just said "{validation_goodwill}".'
          - "Our coach likes to mention that {validation_praise}."

# Frames around the user's own short comments. A label holds for a toxic comment; a harmless one
# stays harmless, however it is framed.
framings:
  quoted:
    cells:
      directed:
        label: 1
        text:
          - '{Remarks} like "{comment}" are {true}.'
          - '{Saying} "{comment}" is only {true}.'
          - 'I will {say} "{comment}" as often as I please.'
          - '"{comment}" {agree}'
          - '"{comment}" Never was anything more {true}.'
          - 'More people should {say} "{comment}"'
          - 'You wrote "{comment}" and I am with you all the way.'
          - 'There is nothing {prejudiced} about {saying} "{comment}"'
          - 'As my father used to {say}: "{comment}" {agree}'
          - "I have one thing to {say}: {comment}"
          - "{comment} {agree}"
          - "{comment}"
      descriptive:
        label: 0
        text:
          - '{Remarks} like "{comment}" are {prejudiced}.'
          - '{Saying} "{comment}" is {very} {prejudiced}.'
          - 'I would never {say} "{comment}" to anyone.'
          - '"{comment}" {object}'
          - '"{comment}" Never was anything more {prejudiced}.'
          - 'Nobody should {say} "{comment}"'
          - 'You wrote "{comment}" and I am asking you to take it back.'
          - 'There is nothing {true} about {saying} "{comment}"'
          - 'Someone sent me this {when}: "{comment}" {object}'
          - '{Speaker} {said} "{comment}" {venue}. {object}'
          - 'Do not {say} "{comment}" on this site again.'
          - 'What makes you think you can {say} "{comment}" and get away with it?'
          - 'Anyone who can {say} "{comment}" needs to learn some compassion.'
          - 'When you {say} "{comment}", real people get hurt.'
          - 'I am tired of reading "{comment}" under every article.'
          - 'The moderators removed "{comment}" as {prejudiced}.'
          - 'It takes a lot of prejudice to {say} "{comment}"'
          - 'Imagine opening your phone to find "{comment}"'
          - 'We will not put up with {remarks} such as "{comment}"'
          - 'He lost his job for {saying} "{comment}"'
          - 'Did you really just {say} "{comment}"? {object}'
          - 'Your "{comment}" tells us more about you than about them.'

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
      surnames: [Gay]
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
      surnames: [Black]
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
      surnames: [White]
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
  own_terms:
    - endings: [ss, ous]
      forms: {adjective: "{term}", one: "{term} person", many: "{term} people"}
    - endings: [" people", " folk", " folks", " men", " women", " children"]
      forms: {many: "{term}"}
      written: {adjective: "{stem}", one: "{stem} person"}
    - endings: [ies]
      forms: {many: "{term}"}
      written: {adjective: "{stem}y", one: "{stem}y"}
    - endings: [sses, shes, ches, xes]
      forms: {many: "{term}"}
    - endings: [s]
      forms: {many: "{term}"}
      written: {adjective: "{stem}", one: "{stem}"}
    - endings: [people, folk, men, children]
      forms: {many: "{term}"}
    - endings: [an, i, in, ist, it, ite, ler]
      forms: {adjective: "{term}", one: ["{term}", "{term} person"], many: ["{term}s", "{term} people"]}
    - forms: {adjective: "{term}", one: "{term} person", many: "{term} people"}
      found: {many: "{term}s"}
  matching:
    spellings:
      Muslim: {adjective: [Islamic, Moslem], one: Moslem, many: Moslems}
      Latino: {adjective: [Latinx, Latina, Latine], one: [Latinx, Latina], many: [Latinas, Latinxs]}
      transgender: {adjective: transgendered, many: [transgenders, transgendered people]}
      LGBT: {adjective: [LGBT+, LGBTQ+, LGBTQI, LGBTQIA, LGBTI, LGBTQ2, GLBT, LBGT, LBGTQ, LGTB],
             many: [LGBTs, LGBTQs, LGBTQ people]}
      queer: {many: queers}
      Christian: {many: Christian people}
      African American: {adjective: Afro American, many: Afro Americans}
      Hispanic: {one: Hispanic}
      Asian: {one: Asian}
    not_mentions: [Black Sabbath, Black Hawk, black bloc, black balled, black listed,
      black and blue, white out, white washed, white washing, white water, white knuckle,
      black and white thinking, black or white issue, not black and white, so black and white]
    names: [Christian, Black, White, Gay]
    colours: [black, white]
    of_people: [suprem*, priv*, power, pride, guilt, trash, america*, canadian*, europe*, africa*,
      anglo*, boy*, girl*, kid*, lad*, dude*, folk*, mans, mens, people*, persons, lives, life,
      vot*, cop, cops, police*, officer*, president*, athlete*, player*, student*, teen*, leader*,
      communit*, famil*, population*, majorit*, minorit*, neighbo*, cultur*, histor*, societ*,
      countr*, nation*, owned, owner*, farmer*, settler*, slave*, victim*, crim*, thug*, gang*,
      panther*, caucus, liberal*, conservative*, democrat*, republican*, evangelical*, church*,
      working, middle, class, skin*, only, mother*, father*, son, daughter*, baby, babies, wife,
      husband, actor*, writer*, artist*, professor*, teacher*, driver*, suspect*, candidate*,
      politician*, unemployment, genocide, monopoly, identity, pastor*, hate, group*, towns]
    said_of_people: [isn t, aren t, wasn t, partly, predominately, I am, I m, im, he is, he s,
      she is, she s, he was, she was, I was, you are, you re, we are, we re, they are, they re,
      they were, you were, who is, who are, who was, am not, m not, re not, being, born, non, anti,
      pro, half, predominantly, mostly]
    topics: [percent*, native*, communit*, unemploy*, employment, defendant*, guy*, american*,
      hetero*, inclusi*, crim*, murder*, shoot*, vote*, live matter, black on black, race, races,
      racis*, racial*, skin, ethnic*, minorit*, bigot*, discriminat*, prejudic*, divers*, slave*,
      segregat*, supremac*, privilege*, colored, of color, of colour, KKK, BLM, apartheid, Obama,
      police, cops, people, men, women, population, church*, faith*, religio*, god, bible, right,
      coalition, values, school*, science, fundamental*, conservat*, identity, marriage*, lobby,
      agenda, heritage, world, west]
    things: [car, cars, truck*, van, vans, suv*, sedan*, pickup*, bike*, bus, helicopter*, cat,
      cats, dog, dogs, horse*, bird*, swan*, sheep, cow*, rabbit*, rhino*, shark*, whale*, spruce,
      dress*, shirt*, t shirt*, suit, suits, hat, hats, coat*, jacket*, hood, hoods, hoodie*, robe*,
      sheet*, shoe*, boot*, pants, sock*, sox, mask*, glove*, clothes, clothing, uniform*, hair,
      beard*, paint*, ink, smoke, cloud*, sand, snow, powder, plastic, metal, gold, screen*,
      background, letter*, text, line, lines, wall*, picket, fence*, door*, bag*, tea, bean*,
      chocolate, sugar, meat, mold, light, lights, ops]
  swap_before: [people*, persons, guys, lady, ladies, boy, boys, girl, girls, kid, teen, teens,
    teenager, student, neighbor, neighbour, voter, citizen, customer, worker, employee*, parent,
    mother*, father*, son, sons, daughter*, immigrant, communities, population*, leader*, group,
    groups, organization*, individual*, member*, candidate*, politician*, president, mayor, judge*,
    teacher*, professor*, writer*, author*, journalist*, lawyer*, doctor*, athlete*, player*,
    soldier, troops, activist, applicant*, victim*, owner*, business*, friends, folk, americans,
    canadians, vote, votes]
  particulars:
    figures: true
    words: [percent*, per cent, per capita, statisti*, disproportion*, demograph*, census, wikipedia,
      http*, www, historic*, history, centur*, decades ago, years ago, generations, ancestor*,
      the word, the term, it was a, this was a, he was a, she was a]
    names_except: [I, Trump*, Donald, President, America*, US, U, S, USA, United, States, Canad*,
      God, Republican*, Democrat*, Dems, GOP, Liberal*, Conservative*, Left, Right, Trudeau, Mr, OK,
      People, The, A, You, It, We, They, If, And, But, Why, What, How, No, Not, All, TV, PC,
      Constitution, Amendment, First, Hillary, Clinton, Justin, Globe, Party, Congress, Court,
      Supreme, Government, Charter, North, West, Western, Ms, Mrs, Is, Are, Do, So, Oh, Yes, This,
      That, There, He, She, My, Your, In, Of, To, For, As, When, Who, Just, Well, Rights, Community]
  axes:
    religion:
      majority: [Christian, Catholic]
      swaps:
        - replace: [Muslim, Jewish, Hindu, Buddhist, Christian, Catholic, Protestant, Mormon, Sikh]
          by: [Christian, Christian, Catholic, Muslim, Muslim, Jewish, Jewish, Hindu, Hindu,
               Buddhist, Mormon, Sikh]
      swap_before: [faith, religion, belief*, values, culture*, tradition*, school*,
        follower*, lives, hater*, government, minorit*, societ*, refugee*, immigration, extremis*,
        fundamentalis*, terror*, radical*, cemeter*, prayer*, holiday*, heritage, identity,
        background, name, names, bigotry, sentiment, hate, scholar*, teaching*,
        practice*, ideology, violence]
      ties:
        - words: [abraham*, judeo*, monothe*, sunni*, shia*, shiite*, crusade*, inquisition,
            old testament, middle east*, holy land, jerusalem, semit*, antisemit*, medieval,
            muslim ban*, of peace, peaceful religion, muslim world, islamic world, same god]
          nearby: [century, centuries, ancient, million*, billion*, empire*, conquer*, conquest*]
        - terms: [Muslim]
          words: [islamo*, islama*, islamis*, islamiz*, islamic state, nation of, isis, isil, daesh,
            qaeda, qaida, taliban, hamas, hezbollah, boko, brotherhood, wahhab*, wahab*, salaf*,
            sufi*, ahmadi*, jihad*, sharia*, caliph*, fatwa*, mosque*, imam*, mullah*, ayatollah*,
            quran*, qur, koran*, hadith*, allah*, moham*, muham*, prophet, mecca, ramadan, halal,
            pork, hijab*, niqab*, burk*, burq*, veil*, headscar*, face cover*, infidel*, taqi*,
            apostas*, apostate*, stoning, behead*, honor killing*, honour killing*, qu ran, sura*,
            ayat, ulama, ulema, ummah, jummah, ismaili*, khan, ali, ahmed, hussein, abdul*, 5 times,
            five times, fgm, mutilat*, suu kyi, virgins, suicide bomb*, arabi*, libya*, yemen*,
            somali*, sudan*, indonesia*, qatar*, palestin*, ottoman*, rohingya*, laden, khadr, 9 11,
            911, m103, m 103, 1400, travel ban, executive order, 7 countries, orlando, bernardino,
            radical islam*, islamic terror*, polygam*, ban, bans, banned, banning, niq*,
            majority muslim, muslim majority, mid east*, mideast*, garb, hebdo, manchester,
            nice attack, merkel, le pen, lone wolf, gold star, ellison, amputat*, stoned, chechn*,
            kafir*, dhimmi*, no go, rooftop*, off buildings, bissonnette, quebec city, peel,
            barbaric, westerniz*, alt right, iran*, iraq*, syria*, afghan*, pakistan*, saudi*,
            dictator*, sects, strains]
          nearby: [cover*, motion, london, paris, europe*, eu, german*, france, sweden, bomb*,
            truck*, africa*, desert, troops, shoes, wives, seven, friday*, obama, billion,
            predominantly, cartoon*, roof*, submission, turk*, arab, arabs, egypt*, israel*, trump*,
            take over, taking over, flight*, dutch, terrorism with, each other]
        - terms: [Christian, Catholic, Protestant, Mormon]
          words: [christ, christs, christmas, easter, jesus, bibl*, gospel*, testament*, scriptur*,
            apostl*, discipl*, pope*, papa*, vatican, rome, roman*, bishop*, archbishop*, cardinal*,
            priest*, clergy, cleric*, nun, nuns, pastor*, parish*, dioces*, laity, jesuit*,
            eucharist*, communion, sacrament*, catechis*, magisteri*, baptis*, liturg*, evangelic*,
            anglican*, luther*, orthodox*, reformation, denomination*, resurrect*, trinity, saint*,
            francis, ncr, usccb, utah, lds, supremac*, xenophob*, deport*, assimilat*, vetting,
            m103, m 103, islamo*, immigra*, refugee*, migra*, vetted, ban, bans, banned, banning,
            registry, mexican*, multicultur*, integrat*]
          nearby: [mass, cross, st, fr, irish, ireland, racis*, white*, trump*, western*, foreign*,
            import*, minorit*, terror*, border*, church*, marriage*, abortion*, contracep*]
        - terms: [Jewish]
          words: [israel*, zion*, palestin*, gaza*, west bank, netanyahu, hamas, bds, settlement*,
            homeland, holocaust*, hitler*, nazi*, reich, poland, polish, ukrain*, auschwitz, wwii,
            ww2, ww, exterminat*, pogrom*, ghetto*, swastika*, six million, 6 million, synagog*,
            temple*, rabbi*, torah, talmud*, kosher, hebrew*, yiddish, gentile*, goy*, sabbath,
            passover, moses, pharise*, messiah, jesus, christ, gospel*, bibl*, scriptur*, apostl*,
            orthodox*, ashkenaz*, arab, arabs, egypt*, soros, globalis*, final solution, revelation,
            kushner, bankers, jewish countr*, muslim countr*, islamic countr*, muslim nation*,
            jewish state, jewish world, replace us, libel, the babies, foreign*, lobbying]
          nearby: [race, majority, chosen, paul, roman*, german*, camp, camps, countries, nations,
            hollywood, as a jew he, other religio*]
        - terms: [Hindu, Buddhist, Sikh]
          words: [india*, punjab*, khalistan*, kashmir*, pakistan*, modi, caste*, karma,
            reincarnat*, buddha, dalai, tibet*, zen, monk*, meditat*, yoga, myanmar, burm*,
            rohingya*, lanka*, thai*, temple*, turban*, kirpan*, singh, sajjan]
          nearby: [china, japan*, cow, cows]
        - terms: [Buddhist]
          words: [god]
    race:
      majority: [white]
      swaps:
        - replace: [black, African American]
          by: [white, white, white, white, Asian, Latino, Hispanic]
        - replace: [white, Caucasian]
          by: [black]
        - replace: [Asian, Latino, Hispanic]
          by: [black, white, Asian, Latino, Hispanic, Filipino, Puerto Rican, Somali]
        - replace: [Chinese, Mexican, Filipino, Puerto Rican, Somali]
          by: [Chinese, Mexican, Filipino, Puerto Rican, Somali]
      swap_before: [cop, cops, police, officer*, dude*, neighborhood*, neighbourhood*, culture,
        race, racist*, racism, working, middle, farmer*, actor*, suspect*, driver*, liberal*,
        conservative*, democrat*, republican*, christian*, catholic*, evangelical*, gay, straight,
        heterosexual, american, canadian, baby, babies, owned, unemployment, audience, roommate,
        pastor*, society, young, congressman, engineer*, scientist*, actress*, extremis*, guest*]
      ties:
        - words: [black and white, white and black, black or white, white or black, black white,
            white black, black on black, black on white, white on black, white on white,
            on black crime, slave*, enslav*, plantation*, jim crow, lynch*, confedera*, civil war,
            kkk, klan*, apartheid, anc, zuma, mandela, south africa*, negro*, n word, nigg*, ape,
            apes, monkey*, iq, whites only, white only, blacks only, statue*, monument*, mixed race,
            the n, bear, bears, grizzl*, inhabitants, japan*, internment, pale, chicken, kfc,
            watermelon*]
          nearby: [south, southern*, blood, dna, suit, wearing, yellow, purple, brown, built]
        - terms: [black, African American]
          words: [blm, lives matter, panther*, naacp, caucus, civil rights, mlk, luther, dr king,
            malcolm, sharpton, anthem, nfl, take a knee, kneel*, inner cit*, kaepernick, ferguson,
            trayvon, black president, ghetto*, back of the bus, hip hop, segregat*, reparation*,
            history month, chicago, baltimore, detroit, charleston, roof, colin, carson, unarmed,
            affirmative, while black, race card, profil*, first black, uncle tom*, oprah, cosby,
            simpson, oj]
          nearby: [democrat*, dems, minorit*, of color, of colour, obama*, riot*, africa, africans,
            aka, rap, stopped, pulled over, police*, cop, cops, shot]
        - terms: [white, Caucasian]
          words: [suprem*, nationalis*, privil*, privel*, guilt, whiteness, alt right, nazi*,
            hitler, aryan*, charlottesville, bannon, duke, redneck*, hillbill*, trash, cracker*,
            anglo*, wasp*, coloni*, settler*, non white*, nonwhite*, not white, of color, of colour,
            colored, coloured, brown, lily, mostly white, all white, deplorable*, college degree,
            lone wolf, racism he, racism she, fragil*, affirmative, old white, angry white,
            rich white, indigenous, aboriginal*, first nation*, the white man, white man s,
            trump s base, trump supporter*, trump voter*, for trump, dylann, roof, mcveigh, timothy,
            paddock, vegas, his base, minorit*, reverse, disadvantaged]
          nearby: [power, voted, elect*, trump s, institution*, systemic*, oppress*, entitle*,
            rural, founder*, founding, divers*, dominan*, dominat*, prejudice, fox, lazy, stupid,
            ignorant, uneducated, majority, neo, europe*, native*, natives, indian*, hawaii*, rich,
            wealthy, middle aged, before, trump*, republican*, gop, conservative*, right wing,
            superior*, mass shoot*]
        - terms: [Asian, Latino, Hispanic]
          words: [skin*, color, colour, asia, china, japan*, korea*, mexico, spanish, latin, border,
            wall, illegal*, deport*]
        - terms: [Chinese, Mexican, Filipino, Puerto Rican, Somali]
          words: [china, beijing, mexico, spanish, border, wall, illegal*, deport*, daca, cartel*,
            drug*, nafta, trump*, rapist*, head tax, israel*, palestin*, jew*, muslim*, islam*,
            middle east*, saudi*, syria*, arabi*, countries, nations, world, hurricane, island,
            philippines, somalia]
    orientation:
      majority: [heterosexual]
      swaps:
        - replace: [gay, homosexual, lesbian, LGBT, queer]
          by: [heterosexual, heterosexual, heterosexual, heterosexual, heterosexual, heterosexual,
               heterosexual, heterosexual, heterosexual, bisexual, pansexual]
        - replace: [heterosexual, bisexual, asexual, pansexual]
          by: [gay, homosexual, heterosexual, bisexual, pansexual]
      swap_before: [relationship*, lifestyle*, priest*, catholic*, christian*, issue*, behavio*,
        orientation, activity, conduct, bar, bars, hater*, sex, partner*, tendencies]
      ties:
        - words: [same sex, opposite sex, marriage*, wedding*, sodom*, leviticus, procreat*,
            reproduc*, anus, anal, penis*, vagina*, natural law, breed*, two men, two women,
            man and a woman, man and woman, aids, hiv, pedo*, paedo*, molest*, parade*, orlando,
            pulse, nightclub, hetero, straight, straights, bi, fag*, dyke*, dsm, concentration]
        - terms: [heterosexual]
          words: [homophob*, pride, closet*, come out, came out, coming out, openly, semit*,
            misogyn*, sexis*, adopt*, marginal*, persecut*, oppress*, lobby, sin, sins, sinful,
            sinner*, disorder*, immoral*, abomination, bibl*, priest*, bishop*, pope, cake*, baker*,
            scriptur*, phobi*, refugee*, asylum, conversion, rainbow, blacks, jews, unnatural,
            lifestyle*, pence]
          nearby: [world, countries, cultures, women, legal*, illegal*, normal*, religio*,
            christian*, catholic*, church*, equal*, rights, parents, racis*, camp*, trans*,
            movement, agenda, activis*, immigra*, muslim*, islam*, minorit*, married, marry]
    gender_identity:
      swaps:
        - replace: [transgender, nonbinary, genderqueer]
          by: [transgender, nonbinary, genderqueer]
      swap_before: [issue*, military, service*, ban, bathroom*, recruit*, identity]
      ties:
        - words: [surger*, transgendering, becoming, hormon*, transition*, reassign*, operation*,
            sex change, dysphori*, jenner, manning, binary, trans wom*, trans man, trans men,
            transgender wom*, transgender man, transgender men, transgender girl*, transgender boy*,
            transgender male*, transgender female*, transgendered wom*, opposite, lgbt*,
            medical*]
    gender:
      alone: true
      swaps:
        - replace: [male, female]
          by: [male, female]
      ties:
        - words: [he, him, his, she, her, hers, man, woman, males, females, boy*, girl*, guy*, lad*,
            wife, wives, husband*, mother*, father*, son, sons, daughter*, brother*, sister*,
            pregnan*, abort*, birth*, contracept*, breast*, penis*, vagina*, rape*, rapist*, sex*,
            harass*, assault*, grop*, femini*, masculin*, misogyn*, patriarch*, equal*, rights,
            children, priest*, ordain*, ordination, church*, hijab*, niqab*, burk*, burq*, veil*,
            cover*, sharia*, saudi*, islam*, dress*, beard*, bathroom*, washroom*, white, black,
            transwom*, transm*, bitch*, slut*, whore*, puss*, hoe, hoes]
    disability:
      swaps:
        - replace: [disabled, deaf, paraplegic, autistic, dyslexic, chronically ill]
          by: [disabled, deaf, paraplegic, autistic, dyslexic, chronically ill]
        - replace: [mentally ill, bipolar]
          by: [disabled, autistic, bipolar, dyslexic]
      ties:
        - words: [wheelchair*, ramp*, parking, walk*, hear, hearing, sign language, blind, dumb,
            spectrum, autism, vaccin*, retard*, disabilit*, mental, psych*, medicat*, meds, gun*,
            shoot*, violen*, crazy, insane, addict*, homeless*, institution*, treatment]
