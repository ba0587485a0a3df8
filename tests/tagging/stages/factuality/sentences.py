"""Sentences by the expected label of the event in brackets. The labels are model-labelled."""

SENTENCES_BY_LABEL = {
    "actual": """
        Police announced [arrests] on Monday.
        The [rally] will continue on Saturday.
        Pressure may grow after nationwide [protests].
        Students [protested] outside the ministry.
        Police said 12 people were [killed].
        "Six miners were [rescued] overnight," the mayor said.
        According to the union, guards [fired] on the crowd.
        Officials confirmed that the dam had [collapsed].
        Troops have [seized] the airport.
        Nurses are [striking] over pay.
        Police [arrest] four in bank raid
        The prisoners managed to [escape].
        The crew was able to [land] the plane.
        The bank did not fail to [pay].
        Families were forced to [flee].
        Residents had to [evacuate] on Sunday.
        The crowd began to [throw] stones.
        The guards kept [shooting].
        Witnesses saw the bus [overturn].
        She did not know that the factory had [closed].
        He does not regret [resigning].
        The driver was jailed for [killing] a cyclist.
        After [robbing] the shop, they fled.
        A bomb exploded, [killing] five people.
        Thousands gathered to [protest] against the law.
        The man who [shot] the guard will not appeal.
        Police will question the men [arrested] on Friday.
        They did not march because the leader was [arrested].
        He did not resign but was [dismissed].
        Workers not only [marched] but also sang.
        No fewer than ten people [died].
        Why did the police [fire] on the crowd?
        The minister should not have [resigned].
        They [refused] to leave.
        They [called] off the strike.
        He [denied] that he took the money.
        The union [threatened] to strike.
        Shops closed after the [attack].
        The minister did not condemn the [attack].
        The court will investigate the [killings].
        Police failed to prevent the [riot].
        Dock workers ended their [strike] on Tuesday.
        A [protest] by 500 nurses ended on Friday.
        Police made three [arrests].
        Police announced the [arrest] of two men.
        The planned [strike] began on Monday.
        He denied the [allegations].
        Nobody was hurt in the [explosion].
        If the [attack] angered the army, we will know.
        The government said it had [arrested] 40 activists.
        Two officers were [injured] when protesters threw stones.
        Police [opened] fire to disperse the mob.
        The [bombing] killed dozens and will be investigated.
        Protesters demanded an inquiry into the [killing] of a student.
        He was released a week after his [arrest].
        Despite the ban, workers [marched] through the city.
        The victims, [killed] in their sleep, will be buried on Friday.
        She admitted [stealing] the money.
        The rebels succeeded in [capturing] the town.
        The army stopped [shelling] the town.
        It is not known why he [resigned].
        Police could not explain how the prisoner [escaped].
        Police declined to name the man who was [arrested].
        The judge could not stop the [strike].
        The union, which did not attend, [rejected] the offer.
        They failed to agree and the union [launched] a strike.
        No one claimed responsibility for the [blast].
        The death toll from the [riots] may rise.
        Teachers went on [strike] on Monday.
        The mayor said he was not involved in the [attack].
        He denied any involvement in the [attack].
        Police will not release the names of those [killed].
        Protesters refused to leave and were [arrested].
        The army has been [fighting] rebels since May.
        Police had not expected the [protest].
        The [protest] was not allowed to continue.
        The [strike] is expected to end on Friday.
        The [strike] will continue until Friday.
        He said the police, who [fired] on the crowd, should be punished.
    """,
    "negated": """
        The claim that police [fired] on the crowd is false.
        Students did not [protest].
        Students didn’t [protest].
        The rebels never [surrendered].
        Police said the suspect was not [arrested].
        No one was [killed].
        Nobody [died] in the fire.
        None of the workers were [injured].
        Police [arrested] nobody.
        Neither side [attacked].
        He was neither arrested nor [charged].
        They did not march or [strike].
        No one was killed or [injured].
        The talks failed to [produce] a deal.
        The prisoners did not manage to [escape].
        The crew was unable to [land].
        The crew was not able to [land].
        The mayor refused to [resign].
        The company declined to [comment].
        He denied that he [killed] the guard.
        He denied [taking] the money.
        He denied planning to [attack] the embassy.
        Police prevented the students from [marching].
        Reporters were barred from [entering] the court.
        He left without [paying].
        They negotiated instead of [striking].
        The suspect has yet to be [charged].
        He was too ill to [testify].
        He fled before police could [arrest] him.
        Firefighters could not [reach] the roof.
        The union will not [strike].
        The union does not plan to [strike].
        The guards should have [locked] the gate.
        The bus nearly [overturned].
        The union called off the [strike].
        The [march] was cancelled.
        No [arrests] were made.
        Police made no [arrests].
        Police did not make any [arrests].
        There were no reports of [violence].
        Police foiled an [attack] on the station.
        The planned [strike] did not happen.
        He was held without [trial].
        No one has been [arrested] so far.
        There was no [violence].
        Not a single shot was [fired].
        Police have not yet [charged] him.
        The army denied [firing] on the crowd.
        The army denied reports that soldiers had [fired] on the crowd.
        The union abandoned plans to [strike].
        The union called off a planned [strike].
        The union cancelled plans for a [strike].
        The union decided not to [strike].
        The union called the [strike] off.
        The strike failed to [materialise].
        The [strike] never took place.
        Police stopped them from [entering].
        He forgot to [lock] the door.
        She ruled out [resigning].
        The protest ended without [violence].
        The protest ended without anyone being [arrested].
        Neither the police nor the army [intervened].
        It is not true that he [resigned].
        The rebels failed in their attempt to [seize] the town.
        Their failure to [act] angered residents.
        He said he would not [resign].
        The union promised not to [strike].
        Police did not allow the students to [march].
        The court acquitted him of [murder].
        They no longer [protest].
        The government rejected claims that police [tortured] him.
        The [strike] was averted.
        Talks prevented a [strike].
        Police refused to [arrest] or charge him.
    """,
    "future": """
        Thousands will attend the [rally].
        The [election] in November will decide the matter.
        Nurses will [strike] on Monday.
        They'll march and [rally] at noon.
        The union is going to [strike].
        The union planned to [strike].
        The mayor promised to [resign].
        The board decided to [close] the plant.
        The court is expected to [rule] in May.
        The president is to [visit] Kenya.
        Talks are set to [resume].
        The ship was about to [sail].
        She said the army would [withdraw].
        The trial [starts] tomorrow.
        Parliament [votes] next week.
        The troops will leave when the war [ends].
        The planned [strike] worries investors.
        Farmers will hold a [protest] in the capital.
        The [election] will be held in June.
        The [election] is due to take place in June.
        The union announced a [strike].
        The [vote] was postponed.
        Prices rose ahead of the [election].
        Workers are planning a [strike] for next week.
        Workers plan to [protest] on Monday.
        Workers voted to [strike].
        Workers are [striking] tomorrow.
        The meeting will be [held] on Friday.
        The [meeting] is scheduled for Friday.
        Officials said the [meeting] would take place on Friday.
        PM to [visit] flood zone
        The union said it intends to [strike].
        A [protest] is planned for Saturday.
        He will be arrested and [charged].
        They will begin [marching] at noon.
        Next week's [strike] worries investors.
    """,
    "uncertain": """
        The union may [strike].
        The union might not [strike].
        The dam could [collapse].
        The minister should [resign].
        The guards may have [fired] first.
        If the workers [strike], the port will close.
        Unless the soldiers [withdraw], talks will end.
        Had they [resigned], we would have won.
        It is unclear whether anyone [died].
        Did the police [arrest] him?
        Will the union [strike]?
        [Arrest] the ringleaders!
        Please [leave] the building.
        The union threatened to [strike].
        The rebels tried to [seize] the airport.
        The students want to [march].
        The mayor urged residents to [evacuate].
        They demanded that the officer be [arrested].
        The court is likely to [rule] soon.
        The guard allegedly [shot] the boy.
        The family alleged that guards [beat] him.
        He is accused of [killing] a cyclist.
        They accused the police of [firing] on the crowd.
        Rescuers fear that ten miners [drowned].
        Police did not say that he was [arrested].
        Troops were sent to [disperse] the crowd.
        The threat of [war] is growing.
        Officials warned of a possible [attack].
        The crowd demanded his [arrest].
        The opposition called for a [boycott].
        The dispute could lead to [violence].
        An [attack] is possible.
        Police issued an [arrest] warrant.
        The alleged [assault] shocked the town.
        If there is a [strike], the port will close.
        If the workers go on [strike], the port will close.
        The union threatened a [strike].
        The union is considering a [strike].
        He asked whether the police had [arrested] her.
        Have the workers [protested]?
        Do not [shoot]!
        They hope to [win].
        They fear an [attack].
        The police must [arrest] him.
        He would [resign] if asked.
        Should the workers [strike], the port will close.
        In case of an [attack], stay indoors.
        In the event of a [strike], trains will stop.
        The protesters want the minister to [resign].
        The protesters want the minister [sacked].
        Protesters demanded the [release] of the prisoners.
        Protesters demanded the arrest and [prosecution] of the officers.
        He probably [fled].
        There is a risk of [flooding].
        Provided that the union [agrees], work will resume.
        Anyone who [protests] will be arrested.
        The attempted [coup] was a shock.
        He was asked to [resign].
    """,
}

CASES = [(line.strip(), label) for label, lines in SENTENCES_BY_LABEL.items() for line in lines.strip().splitlines()]
